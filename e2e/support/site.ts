/** Serves the production build on 127.0.0.1, as a good host or as one of the bad ones that users meet. */
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';
import { build } from 'vite';
import { ISOLATION_HEADERS } from '../../src/cli/serving.ts';

export const ROOT = fileURLToPath(new URL('../../', import.meta.url));
export const DIST = fileURLToPath(new URL('../../dist/', import.meta.url));

export async function buildSite(): Promise<void> {
  await build({ root: ROOT, logLevel: 'error' });
}

export interface Site {
  /** Of the page, ending in a slash. */
  readonly url: string;
  /** The files asked for so far, relative to the build. */
  readonly requests: string[];
  /** Sees each request first, and returns true if it has answered. */
  tamper: ((file: string, response: ServerResponse) => boolean) | undefined;
  close(): Promise<void>;
}

/** With `lasting`, the browser may keep the files whose names are hashed, and a reload does not ask for them. */
export async function serveSite({ path = '/', isolated = true, lasting = false } = {}): Promise<Site> {
  const files = sirv(DIST, { dev: true, etag: true });
  const assets = lasting ? sirv(DIST, { maxAge: 3600, immutable: true }) : files;
  const server = createServer((request, response) => {
    if (isolated) response.setHeaders(new Map(Object.entries(ISOLATION_HEADERS)));
    const { pathname } = new URL(request.url ?? '', 'http://127.0.0.1');
    if (!pathname.startsWith(path)) return void response.writeHead(404).end();
    const file = pathname.slice(path.length) || 'index.html';
    site.requests.push(file);
    request.url = `/${file}`;
    if (!site.tamper?.(file, response)) (file.startsWith('assets/') ? assets : files)(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const site: Site = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`,
    requests: [],
    tamper: undefined,
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(() => resolve()));
    },
  };
  return site;
}
