// A proxy in front of a browser's debugging port, as a browser service would run. It notes what passes.

import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import { WebSocket, WebSocketServer } from 'ws';

/**
 * `tls` is a key and a certificate. With `token`, it wants that as a bearer token. Replies are `delayMs` late.
 * `lacking` is a command that the browser then does not know, as an older one would not.
 */
export async function startRelay(outside, { tls, token, delayMs = 0, lacking } = {}) {
  const admits = ({ headers }) => !token || headers.authorization === `Bearer ${token}`;
  const server = (tls ? https : http).createServer(tls ?? {}, async (request, response) => {
    if (admits(request)) response.end(await (await fetch(outside.url + request.url)).text());
    else response.writeHead(401).end();
  });
  /** `roundTrips` is the longest chain so far of replies, each to a command that was sent after the one before arrived. */
  const relay = { commands: [], roundTrips: 0 };

  const sockets = new WebSocketServer({ server, verifyClient: ({ req }) => admits(req) });
  sockets.on('connection', async (client) => {
    const browser = new WebSocket(outside.socketUrl);
    const depths = new Map();
    client.pause();
    browser.on('open', () => client.resume());
    client.on('message', (text) => {
      const command = JSON.parse(text);
      relay.commands.push(command);
      depths.set(command.id, relay.roundTrips + 1);
      browser.send(JSON.stringify(command.method === lacking ? { ...command, method: `${lacking}Unknown` } : command));
    });
    browser.on('message', (text) =>
      setTimeout(() => {
        relay.roundTrips = Math.max(relay.roundTrips, depths.get(JSON.parse(text).id) ?? 0);
        client.send(String(text));
      }, delayMs),
    );
    for (const [one, other] of [
      [client, browser],
      [browser, client],
    ])
      one.on('error', () => {}).on('close', () => other.close());
  });

  await once(server.listen(0, '127.0.0.1'), 'listening');
  relay.host = `127.0.0.1:${server.address().port}`;
  relay.cut = () => sockets.clients.forEach((client) => client.terminate());
  relay.close = () => {
    relay.cut();
    server.closeAllConnections();
    server.close();
  };
  return relay;
}
