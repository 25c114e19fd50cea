// A person at the panel: a second real browser, with a raw line to it for what only hands can do.

import { browser } from '@intentic/browser';
import { startPanel } from '@intentic/browser/panel';
import { eventually } from './harness.mjs';
import { startOutsideBrowser } from './outside.mjs';

export const valueIn = async (web, expression) => JSON.parse(await web.evaluate(expression));

/** Opens a panel for `agent`. `emulations` are CDP commands for the person's tab. */
export async function seatPerson(agent, emulations) {
  const [panel, outside] = await Promise.all([startPanel(agent), startOutsideBrowser()]);
  const web = browser({ cdpUrl: outside.url, auditLog: false, settleMs: 100 });
  await web.navigate(panel.url);
  const { targetId } = (await outside.pages()).find(({ url }) => url === panel.url);
  const { sessionId } = await outside.send('Target.attachToTarget', { targetId, flatten: true });
  const send = (method, params) => outside.send(method, params, sessionId);
  for (const emulation of Object.entries(emulations)) await send(...emulation);

  const person = {
    web,
    panel,
    send,
    value: (expression) => valueIn(web, expression),
    shows: (selector, text) =>
      eventually(() =>
        person.value(
          `[...document.querySelectorAll('${selector}')].some((it) => it.checkVisibility() && it.innerText.includes(${JSON.stringify(text)}))`,
        ),
      ),
    press: (name) => web.click({ name, role: 'button' }),
    enter: (address) => web.fill({ selector: '#address' }, address, true),
    /** Where the live view shows the element of the agent's page, at a share of its width. */
    async pointOf(selector, across = 0.5) {
      const [url, x, y] = await valueIn(
        agent,
        `{ const box = document.querySelector('${selector}').getBoundingClientRect();
           [location.href, (box.x + box.width * ${across}) / innerWidth, (box.y + box.height / 2) / innerHeight] }`,
      );
      await eventually(() =>
        person
          .value(`picture.checkVisibility() && refs.textContent + address.value`)
          .then((shown) => shown && shown.includes(url)),
      );
      return person.value(
        `{ const box = picture.getBoundingClientRect(); ({ x: box.x + box.width * ${x}, y: box.y + box.height * ${y} }) }`,
      );
    },
    async click(selector) {
      const { x, y } = await person.pointOf(selector);
      await web.clickAt(x, y);
    },
    leave: () => Promise.all([panel.close(), web.disconnect().then(outside.stop)]),
  };
  return person;
}
