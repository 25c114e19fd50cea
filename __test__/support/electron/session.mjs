// Electron's Session. Chromium cannot change its proxy while it runs, so it is given a relay that can.

import { EventEmitter, once } from 'node:events';
import { connect, createServer } from 'node:net';

/** @typedef {import('node:net').Socket} Socket */

const LOOPBACK = /^(127\.0\.0\.1|(.+\.)?localhost)$/;
const GREETING = Buffer.from([5, 1, 0]);
const CONNECTED = Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]);

/** @implements {Pick<Electron.Session, 'setProxy' | 'resolveProxy' | 'closeAllConnections'>} */
export class Session extends EventEmitter {
  /** @type {Electron.ProxyConfig} */
  proxy = {};
  /** What the system's settings give for any address. */
  systemProxy = 'DIRECT';
  /** The downloads that nobody prevented. @type {string[]} */
  downloaded = [];
  /** @type {Set<Socket>} */
  sockets = new Set();
  #relay = createServer((client) => void this.#route(client).catch(() => client.destroy()));

  async listen() {
    await once(this.#relay.listen(0, '127.0.0.1').unref(), 'listening');
    return /** @type {import('node:net').AddressInfo} */ (this.#relay.address()).port;
  }

  /** @param {Socket} client */
  async #route(client) {
    this.sockets.add(client.on('error', () => {}).on('close', () => this.sockets.delete(client)));
    await once(client, 'data');
    client.write(Buffer.from([5, 0]));
    const [request] = await once(client, 'data');
    // Chromium's own services ask too, and no test leaves this machine.
    const host = request.subarray(5, -2).toString();
    if (!LOOPBACK.test(host) && !(host.endsWith('.test') && this.proxy.proxyRules)) return client.destroy();
    // Chromium takes loopback past a proxy unless it is told otherwise.
    const proxy =
      this.proxy.proxyBypassRules === '<-loopback>' &&
      /^socks5:\/\/127\.0\.0\.1:(\d+)$/.exec(this.proxy.proxyRules ?? '');
    const server = connect({
      host: '127.0.0.1',
      port: proxy ? Number(proxy[1]) : request.readUInt16BE(request.length - 2),
      noDelay: true,
    });
    server.on('error', () => client.destroy());
    client.setNoDelay().on('close', () => server.destroy());
    await once(server, 'connect');
    if (proxy) {
      server.write(GREETING);
      await once(server, 'data');
      server.write(request);
    } else {
      client.write(CONNECTED);
    }
    return client.pipe(server).pipe(client);
  }

  /** Connections that are open keep their way. @param {Electron.ProxyConfig} config */
  async setProxy(config) {
    this.proxy = config;
  }

  async resolveProxy() {
    return this.proxy.proxyRules?.replace('socks5://', 'SOCKS5 ') ?? this.systemProxy;
  }

  async closeAllConnections() {
    for (const socket of this.sockets) socket.destroy();
  }

  close() {
    this.closeAllConnections();
    this.#relay.close();
  }
}
