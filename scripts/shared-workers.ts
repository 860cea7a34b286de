/**
 * Builds the workers as entries of the page's own build. Vite would bundle each apart, and a visit would then fetch
 * the tasks, the recipes and zod once for the page and again for each worker.
 */
import { basename, dirname, resolve } from 'node:path';
import type { Plugin } from 'vite';

const WORKER_URL = /new URL\('([^']+\.worker\.ts)', import\.meta\.url\)/g;
const PRELOADER = 'export const __vitePreload =';

/** Vite's wrapper round each `import()` needs a document. */
function inWorkersToo(helper: string): string {
  if (!helper.includes(PRELOADER)) throw new Error("Vite's preload helper has changed");
  return `${helper.replace(PRELOADER, 'const inPage =')}
${PRELOADER} (load, ...rest) => typeof document === 'undefined' ? load() : inPage(load, ...rest);`;
}

export const sharedWorkers: Plugin = {
  name: 'shared-workers',
  apply: 'build',
  enforce: 'pre',
  transform: {
    filter: { id: [/\/src\/ui\/.*\.ts$/, /vite\/preload-helper/] },
    handler(code, id) {
      if (id.includes('vite/preload-helper')) return { code: inWorkersToo(code), map: null };
      const shared = code.replaceAll(WORKER_URL, (_, path: string) => {
        const entry = { id: resolve(dirname(id), path), name: basename(path, '.ts') };
        return `import.meta.ROLLUP_FILE_URL_${this.emitFile({ type: 'chunk', ...entry })}`;
      });
      return shared === code ? null : { code: shared, map: null };
    },
  },
};
