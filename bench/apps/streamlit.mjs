// A Streamlit app: every widget reruns a script on the server, which answers over a WebSocket.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { python } from './install.mjs';

const SCRIPT = `import time, streamlit as st
st.title("Orders")
name = st.text_input("Customer")
st.write(f"Customer is {name or 'nobody'}")
st.write("Gift wrapped" if st.checkbox("Gift") else "Plain box")
st.write("Sent by " + st.radio("Shipping", ["Post", "Courier"], horizontal=True))
one, two, three = st.columns(3)
if one.button("Count"):
    st.session_state.count = st.session_state.get("count", 0) + 1
st.write(f"Counted {st.session_state.get('count', 0)}")
if two.button("Report"):
    time.sleep(2)
    st.write("Report ready")
if three.button("Forecast"):
    with st.spinner("Rechnen"):
        time.sleep(2)
    st.write("Forecast ready")
first, second = st.tabs(["Summary", "Details"])
first.write("Twelve orders")
second.write("Order by order")
st.expander("Terms").write("Thirty days")
`;

export async function streamlit({ home, folder, port, serve }) {
  writeFileSync(join(folder, 'orders.py'), SCRIPT);
  const settings = [`server.port=${port}`, 'server.address=127.0.0.1', 'browser.serverAddress=127.0.0.1'];
  settings.push('server.headless=true', 'browser.gatherUsageStats=false', 'server.fileWatcherType=none');
  await serve(join(python(home), 'streamlit'), ['run', 'orders.py', ...settings.map((each) => `--${each}`)]);
  return {
    path: '/',
    ready: 'Twelve orders',
    actions: [
      ['a button', (web) => web.click({ name: 'Count' }), 'Counted 1'],
      ['a text field', (web) => web.fill({ name: 'Customer' }, 'Quinn', true), 'Customer is Quinn'],
      ['a checkbox', (web) => web.click({ selector: '[data-testid=stCheckbox] label' }), 'Gift wrapped'],
      ['a radio button', (web) => web.click({ name: 'Courier' }), 'Sent by Courier'],
      ['a button that takes 2 s', (web) => web.click({ name: 'Report' }), 'Report ready'],
      ['a button with a spinner', (web) => web.click({ name: 'Forecast' }), 'Forecast ready'],
      ['a tab', (web) => web.click({ name: 'Details' }), 'Order by order'],
      ['an expander', (web) => web.click({ selector: 'summary' }), 'Thirty days'],
      ['the button again', (web) => web.click({ name: 'Count' }), 'Counted 2'],
      ['the menu', (web) => web.click({ selector: '[data-testid=stMainMenu] button' }), 'Print'],
    ],
  };
}
