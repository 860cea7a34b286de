/** Fetches files with progress, and keeps for offline use only those that passed their check. */
import { InputError, messageOf } from '../src/model/errors.ts';

export interface Progress {
  readonly label: string;
  readonly loaded?: number;
  readonly total?: number | undefined;
}

export type Report = (progress: Progress) => void;

export interface Wanted<T> {
  readonly url: string;
  readonly label: string;
  /** Its size once decompressed, if that is known. */
  readonly bytes?: number;
  /** Throws if the content is not what was wanted. */
  read(this: void, content: Uint8Array<ArrayBuffer>): T | Promise<T>;
}

const TRIES = 3;
const REPORT_EVERY_MS = 100;

export const fileName = (url: string): string => new URL(url).pathname.split('/').slice(-2).join('/');

/** Undefined where storage is blocked, or the page is not served securely. Downloads work without it. */
export async function openCache(name: string): Promise<Cache | undefined> {
  try {
    return await caches.open(name);
  } catch {
    return undefined;
  }
}

async function fetchContent(
  { url, label, bytes }: Wanted<unknown>,
  cache: RequestCache,
  report: Report,
): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(url, { cache });
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  const { headers } = response;
  if (headers.get('content-type')?.includes('text/html'))
    throw new Error('the server sent a web page in its place');
  const stated = headers.has('content-encoding') ? 0 : Number(headers.get('content-length'));
  const total = bytes ?? (stated || undefined);
  let [loaded, reportedAt] = [0, 0];
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      loaded += chunk.length;
      stream.enqueue(chunk);
      if (performance.now() - reportedAt < REPORT_EVERY_MS) return;
      reportedAt = performance.now();
      report({ label, loaded, total });
    },
  });
  return new Uint8Array(await new Response(response.body.pipeThrough(counter)).arrayBuffer());
}

/** From the network, trying again past the browser's own cache if the file is cut short or damaged. */
export async function download<T>(wanted: Wanted<T>, cache: Cache | undefined, report: Report): Promise<T> {
  for (let tried = 1; ; tried++) {
    try {
      const content = await fetchContent(wanted, tried === 1 ? 'default' : 'reload', report);
      const value = await wanted.read(content);
      // A full disk only costs working offline.
      await cache?.put(wanted.url, new Response(content)).catch(() => undefined);
      return value;
    } catch (error) {
      if (tried < TRIES) continue;
      if (error instanceof InputError) throw error;
      const cause = error instanceof TypeError ? 'the connection failed' : messageOf(error);
      throw new InputError(`Cannot load ${fileName(wanted.url)}: ${cause}`);
    }
  }
}

/** The kept copy, if there is one and it still passes its check. */
export async function kept<T>({ url, read }: Wanted<T>, cache: Cache | undefined): Promise<T | undefined> {
  try {
    const response = await cache?.match(url);
    return response && (await read(new Uint8Array(await response.arrayBuffer())));
  } catch {
    return undefined;
  }
}

export async function keptOrDownloaded<T>(
  wanted: Wanted<T>,
  cache: Cache | undefined,
  report: Report,
): Promise<T> {
  return (await kept(wanted, cache)) ?? download(wanted, cache, report);
}
