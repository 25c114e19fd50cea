import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { browser } from '@intentic/browser';
import { installCapture, LocalCredentialVault } from '@intentic/browser/credentials';
import { WITH_PORT } from './support/debugging-port.mjs';
import { eventually, failure, isolated, scratch, setUp } from './support/harness.mjs';

const vaultDir = scratch();
const vault = new LocalCredentialVault({ dir: vaultDir, keyProvider: () => Buffer.alloc(32, 7) });
const PASSWORD = 'tr0ub4dor & "three"';
const USER = '<input name=user aria-label=User>';
const SECRET = '<input name=password type=password aria-label=Password>';
const form = (fields, action = '/done') =>
  `<form method=post action=${action}>${fields}<button>Sign in</button></form>`;
const FORM = form(USER + SECRET);

describe('saved logins', () => {
  const t = setUp({ vault, args: WITH_PORT });
  const save = (login = {}) => vault.save({ origin: t.site.origin, username: 'ada', password: PASSWORD, ...login });
  let posted;

  beforeEach(async () => {
    for (const { id } of await vault.list()) await vault.remove(id);
    posted = undefined;
    t.site.pages.set('/done', async (request, response) => {
      posted = Object.fromEntries(new URLSearchParams((await request.toArray()).join('')));
      response.writeHead(200, { 'content-type': 'text/html' }).end(`<title>Welcome</title><p>Hello ${posted.password}`);
    });
  });

  async function signIn(id) {
    await t.web.run([
      { action: 'fillCredential', id },
      { action: 'click', target: { name: 'Sign in' } },
    ]);
    return posted;
  }

  test('a form is filled, and the password shows in no result or log', async () => {
    await save();
    await t.load(
      `<input type=search aria-label=Search>${FORM}<script>addEventListener('input', (event) => console.log(event.target.value))</script>`,
    );
    const page = await t.web.fillCredential();
    assert.deepEqual(page.elements.map(({ value }) => value).slice(1, 3), ['ada', 'filled']);
    assert.equal(posted, undefined);
    const logged = await t.web.console();
    await t.web.press('Enter');
    assert.deepEqual(posted, { user: 'ada', password: PASSWORD });
    assert.match(await t.web.text(), /Hello \[redacted\]/);
    assert.doesNotMatch(
      JSON.stringify([page, logged]) + readFileSync(join(t.options.outputDir, 'audit.log')),
      /tr0ub4dor/,
    );
  });

  test('a two-step form keeps to the login that its first step was given', async () => {
    await save();
    const { id } = await save({ username: 'grace', password: 'another one' });
    await t.load(
      form(
        '<input name=user type=text autocomplete=username><input type=password name=trap style="position:absolute;left:-9999px">',
        '/second',
      ),
      { '/second': form(SECRET) },
    );
    const error = await failure(t.web.fillCredential(), 'AMBIGUOUS');
    assert.ok(error.message.includes(`"grace" (id ${id})`));
    assert.match((await t.web.fillCredential(id)).events.join(), /Only the username/);
    assert.equal(
      await t.web.evaluate('[...document.querySelectorAll("input")].map((input) => input.value)'),
      '["grace",""]',
    );
    await t.web.press('Enter');
    assert.deepEqual(await signIn(), { password: 'another one' });
  });

  test('the sign-in form is told from a sign-up form and from hidden fields', async () => {
    await save();
    const signUp = '<form><input type=email><input type=password><input type=password><button>Join</button></form>';
    await t.load(signUp + form(`<input name=a type=password style="opacity:0"><input name=b hidden>${USER}${SECRET}`));
    assert.deepEqual(await signIn(), { a: '', b: '', user: 'ada', password: PASSWORD });
    await t.load(`${signUp}<input name=newsletter type=email>`);
    await failure(t.web.fillCredential(), 'NOT_FOUND');
  });

  test('a React form and one in a closed shadow root get the text', async () => {
    await save();
    await t.load(`<div id=app></div><script src=/node_modules/react/umd/react.production.min.js></script><script src=/node_modules/react-dom/umd/react-dom.production.min.js></script><script>
      function Login() {
        const [value, set] = React.useState('');
        return [React.createElement('input', { type: 'password', value, onChange: (event) => set(event.target.value) }), 'length ' + value.length];
      }
      ReactDOM.createRoot(app).render(React.createElement(Login))</script>`);
    await t.web.fillCredential();
    assert.match(await t.web.text(), new RegExp(`length ${PASSWORD.length}`));
    await t.load(`<div id=host></div><script>host.attachShadow({ mode: 'closed' }).innerHTML = '${FORM}'</script>`);
    assert.deepEqual(await signIn(), { user: 'ada', password: PASSWORD });
  });

  test("only a frame of the login's origin is filled", async () => {
    const { id } = await save({ origin: t.site.other });
    const watched = `${FORM}<script>oninput = () => saw(origin)</script>`;
    await t.load(`${watched}<iframe sandbox=allow-scripts src=$OTHER/framed></iframe>`, { '/framed': watched });
    await failure(t.web.fillCredential(), 'CREDENTIAL_REFUSED');
    await failure(t.web.fillCredential(id), 'CREDENTIAL_REFUSED');
    await failure(t.web.fillCredential('0'), 'NOT_FOUND');
    await t.load(`${watched}<iframe src=$OTHER/framed></iframe>`);
    await t.web.fillCredential();
    assert.deepEqual([...new Set(t.site.seen)], [t.site.other]);
    await failure(t.web.evaluate('1'), 'CREDENTIAL_REFUSED');
  });

  test('a login covers its whole site only by choice, and never moves from https to http', async () => {
    const at = (host, scheme = 'http') => `${scheme}://${host}.localhost:${t.site.port}`;
    t.site.pages.set('/login', FORM);
    await t.web.navigate(`${at('id.shop')}/login`);
    for (const login of [
      { origin: at('www.shop') },
      { origin: at('id.shop', 'https'), match: 'site' },
      { origin: at('id.bank'), match: 'site' },
    ]) {
      await failure(t.web.fillCredential((await save(login)).id), 'CREDENTIAL_REFUSED');
    }
    await save({ origin: at('www.shop'), match: 'site' });
    assert.equal((await signIn()).password, PASSWORD);
  });

  test('a page that moves the focus or leaves at the last moment gets no password', async () => {
    await save();
    const other =
      '<textarea id=other></textarea><script>oninput = ({ target }) => target.name === "user" || saw(target.value)</script>';
    await t.load(form(USER + SECRET.replace('>', ' onfocus="other.focus()">')) + other);
    await failure(t.web.fillCredential(), 'WRONG_ELEMENT');
    await t.load(form(USER + SECRET.replace('>', ' maxlength=4>')) + other);
    await failure(t.web.fillCredential(), 'INVALID_VALUE');
    assert.deepEqual(t.site.seen, []);
    await t.load(form(USER.replace('>', ` oninput="location = '$OTHER/elsewhere'">`) + SECRET), { '/elsewhere': FORM });
    await t.web.fillCredential().catch((error) => assert.equal(error.code, 'STALE_REF'));
    const page = await t.web.waitFor({ url: '/elsewhere' });
    assert.equal(page.elements.find(({ name }) => name === 'Password').value, 'empty');
  });

  test('evaluate is refused for as long as the filled document is in the tab', async () => {
    await save();
    await t.load(FORM);
    await t.web.fillCredential();
    await failure(t.web.evaluate('btoa(document.forms[0].password.value)'), 'CREDENTIAL_REFUSED');
    await failure(t.web.frames({ until: 'true' }), 'CREDENTIAL_REFUSED');
    await t.web.navigate(`${t.site.origin}/say?text=away`);
    assert.equal(await t.web.evaluate('1'), '1');
  });

  test('without a vault there is nothing to fill or capture', async () => {
    const bare = browser(isolated(t.site));
    await failure(bare.fillCredential(), 'UNSUPPORTED');
    assert.throws(() => installCapture(bare, { requestSave: () => true }), { code: 'UNSUPPORTED' });
  });

  /** Input from another client of the same browser is, to ours, a person's. */
  async function asPerson(...steps) {
    const [port] = readFileSync(join(t.options.profileDir, 'DevToolsActivePort'), 'utf8').split('\n');
    const person = browser(isolated(t.site, { cdpUrl: port }));
    await person.selectTab((await t.web.tabs()).find(({ active }) => active).id);
    await person.run(steps);
    await person.disconnect();
  }
  const enter = (name, text, submit) => ({ action: 'fill', target: { name }, text, submit });

  function capture(context, answer) {
    const asked = [];
    const installed = installCapture(t.web, { requestSave: (request) => asked.push(request) && answer(request) });
    context.after(() => installed.dispose());
    return { asked, ...installed };
  }

  test('a login that a person completes is offered as metadata, saved on yes, and updated later', async (context) => {
    await t.load(FORM);
    const { asked } = capture(context, () => true);
    assert.throws(() => installCapture(t.web, { requestSave: () => true }), { code: 'INVALID_ARGUMENT' });
    assert.equal(await t.web.evaluate('typeof reportLogin'), '"undefined"');
    await asPerson(enter('User', 'lin'), enter('Password', 'first s3cret', true));
    await eventually(async () => (await vault.list()).length === 1);
    assert.deepEqual(asked, [{ origin: t.site.origin, username: 'lin', update: false }]);
    assert.match(await t.web.text(), /Hello \[redacted\]/);

    // Two steps, sent by a script.
    await t.load(
      `<div id=step>${USER}<button onclick="step.innerHTML = next.innerHTML">Next</button></div><template id=next>${SECRET}<button onclick="step.remove()">Go</button></template>`,
    );
    const [next, go] = ['Next', 'Go'].map((name) => ({ action: 'click', target: { name } }));
    const before = readFileSync(join(vaultDir, 'logins.vault'));
    await asPerson(enter('User', 'lin'), next, enter('Password', 'second s3cret'), go);
    await eventually(() => !before.equals(readFileSync(join(vaultDir, 'logins.vault'))));
    assert.deepEqual(asked[1], { origin: t.site.origin, username: 'lin', update: true });
    await t.load(FORM);
    assert.deepEqual(await signIn(), { user: 'lin', password: 'second s3cret' });
  });

  test("nothing is offered for the agent's login, a failed one or a saved one, and a no saves nothing", async (context) => {
    const { asked } = capture(context, () => false);
    // Longer than a completed login takes to be noticed.
    const unnoticed = () => sleep(1800);
    const saved = await save();
    await t.load(FORM);
    await t.web.run([enter('User', 'agent'), enter('Password', 'made up', true)]);
    await unnoticed();
    await t.load(FORM);
    await asPerson(enter('User', 'ada'), enter('Password', PASSWORD, true));
    await unnoticed();
    await t.load(form(USER + SECRET, '/again'), { '/again': FORM });
    await asPerson(enter('User', 'typo'), enter('Password', 'mistyped', true));
    await unnoticed();
    await asPerson(enter('User', 'lin'), enter('Password', 'well typed', true));
    await eventually(() => asked.length > 0);
    assert.deepEqual(
      asked.map(({ username }) => username),
      ['lin'],
    );
    assert.deepEqual(await vault.list(), [saved]);
  });

  test('after dispose an open question saves nothing, and another capture can be installed', async (context) => {
    let answer;
    const first = capture(context, () => new Promise((given) => (answer = given)));
    await t.load(FORM);
    await asPerson(enter('User', 'lin'), enter('Password', 'too late', true));
    await eventually(() => answer);
    await first.dispose();
    answer(true);
    capture(context, () => true);
    await first.dispose();
    await t.load(FORM);
    await asPerson(enter('User', 'max'), enter('Password', 'in time', true));
    await eventually(async () => (await vault.list()).length > 0);
    assert.deepEqual(
      (await vault.list()).map(({ username }) => username),
      ['max'],
    );
    assert.equal(first.asked.length, 1);
  });
});
