// An HTTP proxy as a company runs one: it will not tunnel to port 80. The only host that it knows is shop.test.

import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { connect } from 'node:net';

/** `site` stands for shop.test. `seen` has each request for that host, with its login. */
export async function startProxy(context, site) {
  const seen = [];
  const admits = ({ method, url, headers }) =>
    /^(http:\/\/)?shop\.test[:/]/.test(url) &&
    seen.push(`${method} ${url} ${atob(headers['proxy-authorization']?.slice('Basic '.length) ?? '')}`.trim());
  const server = createServer((request, response) => {
    if (!admits(request)) return response.writeHead(403).end();
    const { method, headers, url } = request;
    request.pipe(
      forward(site.origin + new URL(url).pathname, { method, headers }, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
      ),
    );
  });
  server.on('connect', (request, client) => {
    client.on('error', () => {});
    if (!admits(request) || request.url.endsWith(':80')) return client.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    context.after(() => client.destroy());
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    client.pipe(connect(site.port, '127.0.0.1').on('error', () => {})).pipe(client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  context.after(() => server.close().closeAllConnections());
  return { host: `127.0.0.1:${server.address().port}`, seen };
}
