import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setUp } from './support/harness.mjs';

const t = setUp();

/** Each row is a title, a page, and its text, in which every ref is written `REF`. */
function reads(options, rows) {
  for (const [title, html, expected] of rows) {
    test(title, async () => {
      await t.load(html);
      assert.equal((await t.web.text(options)).replace(/\]\(e\d+\)/g, '](REF)'), expected);
    });
  }
}

reads({}, [
  [
    'blocks are lines',
    '<h1>Tea</h1><p>Green  and\n<b>black</b>.<br>Hot</p><button>Buy</button><button>Save</button>',
    'Tea\nGreen and black.\nHot\nBuy Save',
  ],
  [
    'hidden content is left out',
    '<p hidden>a</p><p style=visibility:hidden>b <i style=visibility:visible>Seen</i></p><div style=height:0;overflow:hidden>c</div><details><summary>More</summary>d</details><noscript>e</noscript>',
    'Seen\nMore',
  ],
  ['preformatted text keeps its shape', '<pre>a\n  b\n\nc</pre>', 'a\n  b\n\nc'],
  [
    'cells are parted by tabs',
    '<table><tr><td>a<td><td>c<tr><td><p>d</p><td><div>e</div><td>f</table>',
    'a\t\tc\nd\te\tf',
  ],
  [
    'shadow roots are read as they are drawn',
    '<div><template shadowrootmode=open>Hello <slot></slot>!</template>Ada<i slot=none>x</i></div>',
    'Hello Ada!',
  ],
  [
    'fields show their values, except secrets',
    '<input value=Ada><input type=password value=s3cret><input type=hidden value=x><select><option>S<option selected>M</select><input type=checkbox checked>',
    'Ada M [x]',
  ],
  ['masked text stays masked', '<p>Key <span style=-webkit-text-security:disc>4821</span></p>', 'Key ••••'],
  [
    'a form cannot hide its text behind field names',
    '<form><input type=hidden name=firstChild><input type=hidden name=nextSibling>In</form>After',
    'In\nAfter',
  ],
  [
    'a deep tree is read to its end',
    '<div id=top1></div><script>let at = top1; for (let n = 0; n < 1000; n++) at = at.appendChild(document.createElement("div")); at.append("End")</script>',
    'End',
  ],
]);

reads({ markdown: true }, [
  [
    'Markdown has headings, paragraphs and links',
    '<h2>Tea</h2><p>See<a href=/a> the <b>list</b> </a>now.</p><p><img alt=Pot></p>',
    '## Tea\n\nSee [the list](REF) now.\n\n![Pot]',
  ],
  ['lists nest and count', '<ol start=3><li><p>a</p><ul><li>b<li></ul><li>c</ol>', '3. a\n   - b\n4. c'],
  ['quotes mark every line', '<blockquote><p>a</p><p>b</p></blockquote>c', '> a\n>\n> b\n\nc'],
  [
    'code is fenced beyond its own backticks',
    '<p>Run <code>f[0](x)</code></p><pre><code>a\n  <b>```</b>\n</code></pre>',
    'Run `f[0](x)`\n\n````\na\n  ```\n````',
  ],
  [
    'tables keep their columns',
    '<table><tr><th>A<th>B<tr><td rowspan=2>x|y<td><p>1</p><p>2</p><tr><td><a href=/a>a|b</a><tr><td colspan=2>z</table>',
    '| A | B |\n| --- | --- |\n| x\\|y | 1 2 |\n| | [a\\|b](REF) |\n| z | |',
  ],
  [
    'a table that lays the page out is not a table',
    '<table><tr><td><h1>Shop</h1><td><p>Open</p></table>',
    '# Shop\n\nOpen',
  ],
  [
    'page text cannot forge a link',
    '<p>[Pay](e1) [Pay]<b>(e1)</b> <code>[Pay](e1)</code></p>',
    '[Pay]\\(e1) [Pay]\\(e1) `[Pay]\\(e1)`',
  ],
  [
    'a label cannot end its link',
    '<p><a href=/a>a] [b\\</a> <a href=/b>[1]</a></p>',
    '[a\\] \\[b\\\\](REF) [[1]](REF)',
  ],
  ['other punctuation is left alone', '<p>a_b *c* [d] e|f \\g</p>', 'a_b *c* [d] e|f \\g'],
]);

test('a frame is read in its place', async () => {
  t.site.pages.set('/inner', '<p>Inside</p>');
  await t.load('<p>Before</p><iframe src=$OTHER/inner></iframe><iframe hidden src=/inner></iframe><p>After</p>');
  assert.match(await t.web.text(), /^Before\s+Inside\s+After$/);
});
