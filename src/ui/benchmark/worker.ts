import { type Remote, releaseProxy, wrap } from 'comlink';
import type { BenchmarkHost } from '../../../workers/benchmark/benchmark-host.ts';

/** Each job gets a new worker, so that none inherits another's warm code, memory or GPU failure. */
export async function inNewWorker<T>(job: (host: Remote<BenchmarkHost>) => Promise<T>): Promise<T> {
  const worker = new Worker(new URL('../../../workers/benchmark.worker.ts', import.meta.url), {
    type: 'module',
  });
  const failed = new Promise<never>((_resolve, reject) => {
    worker.addEventListener('error', ({ message }) =>
      reject(new Error(message || 'The worker could not start')),
    );
  });
  try {
    const Host = wrap<typeof BenchmarkHost>(worker);
    const host = await Promise.race([new Host(location.href), failed]);
    const result = await Promise.race([job(host), failed]);
    // comlink closes the port of a proxy that is garbage collected, even in mid-call. This use keeps it alive.
    host[releaseProxy]();
    return result;
  } finally {
    worker.terminate();
  }
}

declare global {
  interface Window {
    /** For `npm run bench` and the browser tests, which drive this page. */
    inNewWorker: typeof inNewWorker;
  }
}
