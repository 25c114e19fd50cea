// A loopback site for tests. `other` is the same server under another site's name, so a frame from it
// lands in another process.

import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocketServer } from 'ws';

// saw(x) reports to the server; add(x) puts a button on the page.
const PRELUDE = `<!doctype html><meta charset=utf-8><script>
function saw(what) { fetch('/saw?' + new URLSearchParams({ what })) }
function add(label) { const button = document.createElement('button'); button.textContent = label; document.body.append(button) }
</script>`;

export async function startSite() {
  /** `pages` maps a path to HTML, or to a function of (request, response). */
  const site = { pages: new Map(), seen: [], requests: [] };
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, site.origin);
    site.requests.push(`${request.headers.host}${request.url}`);
    const send = (type, body) =>
      response
        .writeHead(200, {
          'content-type': `${type}; charset=utf-8`,
          'cache-control': 'no-store',
          'access-control-allow-origin': '*',
        })
        .end(body);
    if (searchParams.has('wait')) await sleep(Number(searchParams.get('wait')));
    const page = site.pages.get(pathname);
    if (typeof page === 'function') page(request, response);
    else if (page !== undefined)
      send(
        'text/html',
        PRELUDE +
          (page.startsWith('<frameset') ? '' : '<body>') +
          page.replaceAll('$OTHER', site.other).replaceAll('$ORIGIN', site.origin),
      );
    else if (pathname === '/saw') send('text/plain', String(site.seen.push(searchParams.get('what'))));
    else if (pathname === '/say') send(searchParams.get('type') ?? 'text/plain', searchParams.get('text') ?? '');
    else if (pathname === '/go') response.writeHead(302, { location: searchParams.get('to') }).end();
    else if (pathname === '/nothing') response.writeHead(204).end();
    else if (pathname.startsWith('/node_modules/'))
      send(
        pathname.endsWith('.css') ? 'text/css' : 'text/javascript',
        readFileSync(new URL(`../..${pathname}`, import.meta.url)),
      );
    else if (pathname !== '/hang') response.writeHead(404).end('Not found');
  });
  const verifyClient = ({ req }, answer) => answer(!req.url.startsWith('/devtools'), 404);
  const sockets = new WebSocketServer({ server, verifyClient });
  sockets.on('connection', (socket, request) => {
    site.requests.push(`${request.headers.host}${request.url}`);
    socket.on('error', () => {});
    if (request.url !== '/mute') socket.on('message', (text) => setTimeout(() => socket.send(String(text)), 80));
    if (request.url === '/twice') socket.on('message', () => setTimeout(() => socket.send('again'), 160));
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  site.port = server.address().port;
  site.origin = `http://127.0.0.1:${site.port}`;
  site.other = `http://localhost:${site.port}`;
  site.close = () => {
    for (const socket of sockets.clients) socket.terminate();
    server.closeAllConnections();
    server.close();
  };
  return site;
}
