import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setUp } from './support/harness.mjs';

const t = setUp();

/** Each row is a title, a page, and what is listed for its element `#it`. */
function describes(rows) {
  for (const [title, html, expected] of rows) {
    test(title, async () => {
      await t.load(html);
      const [element] = (await t.web.snapshot({ within: { selector: '#it' } })).elements;
      assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, element[key]])), expected);
    });
  }
}

describes([
  [
    'the first known role wins',
    '<div id=it role="shiny SWITCH button" aria-checked=true>Wi-Fi</div>',
    { role: 'switch', name: 'Wi-Fi', value: 'checked' },
  ],
  ['a control cannot be presentational', '<button id=it role=presentation>Go</button>', { role: 'button' }],
  [
    'a date is a textbox',
    '<input id=it type=date aria-label=Due value=2031-05-04>',
    { role: 'textbox', value: '2031-05-04' },
  ],
  [
    'a rich editor is a textbox',
    '<div id=it contenteditable aria-label=Body><p>One</p><p>Two</p></div>',
    { role: 'textbox', name: 'Body', value: 'One\nTwo' },
  ],
  ['a field with suggestions is a combobox', '<input id=it list=l><datalist id=l></datalist>', { role: 'combobox' }],
]);

describes([
  [
    'all labels name a field',
    '<label for=it>Work</label><label>email <input id=it value=x></label>',
    { name: 'Work email' },
  ],
  [
    'a label includes the fields inside it',
    '<label><input id=it type=checkbox>Every <select><option>day<option selected>week</select></label>',
    { name: 'Every week' },
  ],
  [
    'a reference reads a hidden element',
    '<p id=a hidden>Remove <b>Ada</b></p><button id=it aria-labelledby="missing a">x</button>',
    { name: 'Remove Ada' },
  ],
  [
    'an element may refer to itself',
    '<p id=a aria-labelledby=it>Ada</p><button id=it aria-labelledby="it a">Call</button>',
    { name: 'Call Ada' },
  ],
  [
    'hidden content is no part of a name',
    '<button id=it>Sa<i hidden>x</i>ve<i aria-hidden=true>y</i><i style=visibility:hidden>z</i></button>',
    { name: 'Save' },
  ],
  ['blocks and breaks part words', '<a id=it href=#><div>One</div>two<br>th<b>ree</b></a>', { name: 'One two three' }],
  [
    'generated text counts and icon glyphs do not',
    String.raw`<style>#it::before{content:"\f101"}#it::after{content:" \"" attr(data-n) "\""}</style><button id=it data-n=3>Cart</button>`,
    { name: 'Cart "3"' },
  ],
  [
    'generated text counts in a nested rule',
    '<style>@media all{button{&::before{content:"New "}}}</style><button id=it>file</button>',
    { name: 'New file' },
  ],
  [
    'a submenu is no part of its item',
    '<div role=menu><div id=it role=menuitem>File<div role=menu><div role=menuitem>Open</div></div></div></div>',
    { name: 'File' },
  ],
  [
    'slots are read as they are drawn',
    '<div id=it role=button><template shadowrootmode=open><slot name=a></slot> <slot></slot></template>now<b slot=a>Buy</b></div>',
    { name: 'Buy now' },
  ],
  [
    'a hidden input keeps its label',
    '<label><input id=it type=radio style=display:none>Express</label>',
    { name: 'Express', value: 'unchecked' },
  ],
  ['a placeholder names a field with no label', '<input id=it placeholder=Town>', { name: 'Town', value: undefined }],
  [
    'a very deep name is cut short',
    '<button id=it>Deep</button><script>let at = it; for (let n = 0; n < 400; n++) at = at.appendChild(document.createElement("i")); at.append("er")</script>',
    { name: 'Deep' },
  ],
]);

describes([
  ['an unnamed field takes the text before it', '<table><tr><td>Town:<td><input id=it></table>', { name: 'Town' }],
  [
    'an unnamed field leaves the text of another alone',
    '<div>Town <input><input id=it name=postcode></div>',
    { name: 'postcode' },
  ],
  [
    'an unnamed checkbox takes the text after it',
    '<li><input id=it type=checkbox><label>Buy milk</label></li>',
    { name: 'Buy milk' },
  ],
  [
    'an unnamed button takes its icon',
    '<button id=it><i class="fa fa-solid fa-trash-can"></i></button>',
    { name: 'trash can' },
  ],
  [
    'an unnamed button takes its sprite',
    '<button id=it><svg width=9 height=9><use href=#icon-share /></svg></button>',
    { name: 'share' },
  ],
  [
    'an unnamed link takes its target',
    '<a id=it href=/cart?token=1 style=display:block;height:20px></a>',
    { name: '/cart' },
  ],
]);

describes([
  [
    'a select shows its choice and first options',
    `<select id=it>${[...'abcdefghijkl'].map((each) => `<option>${each}`).join('')}</select>`,
    { value: 'a', options: [...'abcdefgh', '+4 more'] },
  ],
  [
    'a slider prefers its spoken value',
    '<div id=it role=slider aria-valuenow=2 aria-valuetext=Medium>|</div>',
    { value: 'Medium' },
  ],
  [
    'a combobox shows its text and not its list',
    '<div id=it role=combobox aria-expanded=true>Tea<div role=listbox><div role=option>Milk</div></div></div>',
    { value: 'Tea', states: ['expanded'] },
  ],
  [
    'a checkbox may be mixed',
    '<input id=it type=checkbox><script>it.indeterminate = true</script>',
    { value: 'mixed' },
  ],
  [
    'a fieldset disables its fields',
    '<fieldset disabled><input id=it readonly required aria-invalid=true></fieldset>',
    { states: ['disabled', 'readonly', 'required', 'invalid'] },
  ],
  [
    'aria-disabled reaches down',
    '<div aria-disabled=true><button id=it aria-pressed=true>B</button></div>',
    { states: ['disabled', 'pressed'] },
  ],
  [
    'closed details are collapsed',
    '<details><summary id=it>More</summary>Text</details>',
    { role: 'button', name: 'More', states: ['collapsed'] },
  ],
  ['focus is a state', '<input id=it><script>it.focus()</script>', { states: ['focused'] }],
  [
    'a secret is no part of a name',
    '<label><input id=it type=checkbox>Keep <input type=password value=4821></label>',
    { name: 'Keep' },
  ],
  ['an empty secret says so', '<input id=it type=password>', { value: 'empty' }],
]);

test('a rule added later reaches the next snapshot', async () => {
  await t.load('<style>b { color: red }</style><button id=it>file</button>');
  const name = async () => (await t.web.snapshot({ within: { selector: '#it' } })).elements[0].name;
  assert.equal(await name(), 'file');
  await t.web.evaluate(`document.styleSheets[0].insertRule('body > :before { content: "New " }', 1)`);
  assert.equal(await name(), 'New file');
});

const SECRET = [
  'type=password',
  'autocomplete="billing cc-number"',
  'autocomplete=one-time-code',
  'style=-webkit-text-security:disc',
  'name=cardNumber',
  'name=user_password2',
  'aria-label="PIN"',
  'placeholder="MM / YY"',
  'aria-label="Enter the 6-digit code"',
];
const PUBLIC = [
  'name=passenger',
  'name=password_hint',
  'aria-label="Search passwords"',
  'aria-label="PIN code"',
  'name=shipping',
  'aria-label="Promo code"',
  'aria-label="Library card number"',
];

describes([
  ...SECRET.map((marks) => [
    `a field with ${marks} is secret`,
    `<input id=it ${marks} value=4821>`,
    { value: 'filled' },
  ]),
  ...PUBLIC.map((marks) => [
    `a field with ${marks} is not secret`,
    `<input id=it ${marks} value=5930>`,
    { value: '5930' },
  ]),
  ['a label makes a field secret', '<label>CVC * <input id=it value=482></label>', { value: 'filled' }],
]);
