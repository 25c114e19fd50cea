// Made-up pages of a given size, the same on every run.

const WORDS = 'harbour lantern orchard violet timber saddle compass meadow copper thistle granite willow'.split(' ');
const words = (seed, count) =>
  Array.from({ length: count }, (_, at) => WORDS[(seed * 7 + at * at) % WORDS.length]).join(' ');
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('');
const STYLE =
  '<style>body{font:15px/1.5 sans-serif;margin:2em}nav a{margin-right:1em}td{padding:2px 8px}.tag{cursor:pointer;color:teal}</style>';

/** About 10 elements and 3 controls to a row. */
export const inbox = (rows) =>
  `${STYLE}<title>Inbox</title><nav>${many(8, (n) => `<a href=#${n}>${words(n, 1)} ${n}</a>`)}</nav><table>${many(
    rows,
    (n) =>
      `<tr><td><input type=checkbox aria-label="Select ${n}"><td><b>${words(n, 2)}</b><td><a href=#m${n}>Message ${n}: ${words(n + 1, 5)}</a><td><span>${(n % 28) + 1} May</span><td><button>Archive</button>`,
  )}</table>`;

/** About 30 elements and 6 controls to a section. */
export const manual = (sections) =>
  `${STYLE}<title>Manual</title>${many(
    sections,
    (n) =>
      `<section><h2>Part ${n}: ${words(n, 3)}</h2>${many(4, (p) => `<p>${words(n + p, 14)} <a href=#${n}-${p}>topic ${n}.${p}</a> <em>${words(p, 2)}</em> ${words(n, 9)} <code>${words(p + 3, 1)}()</code></p>`)}
  <ul>${many(5, (item) => `<li><span>${words(item + n, 4)}</span>`)}</ul><span class=tag>tag ${n}</span></section>`,
  )}`;

/** An inbox under a toolbar. `script` calls `result()` to show that a step has had its effect. */
export const app = (
  rows,
  script,
) => `<button id=run>Run</button> <input id=query aria-label=Query> <button id=status>Outcome 0</button>${inbox(rows)}
  <script>let count = 0; const result = () => { document.getElementById('status').textContent = 'Outcome ' + ++count }; ${script}</script>`;

export const form = (
  fields,
) => `${STYLE}<select aria-label=Size>${many(20, (n) => `<option>Size ${n}`)}</select><input type=file aria-label=File>
  ${many(fields, (n) => `<p><label>Field ${n} <input></label>`)}<button>Send</button>`;
