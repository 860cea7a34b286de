/** The arguments with which Node starts the CLI. */
import { fileURLToPath } from 'node:url';

export const FROM_SOURCE: readonly string[] = [
  '--import',
  new URL('../../node_modules/tsx/dist/loader.mjs', import.meta.url).href,
  fileURLToPath(new URL('../cli/main.ts', import.meta.url)),
];

const built = process.env.SPARRING_TEST_CLI;

/** What `built-cli.ts` made, under a runner that sets it up. */
export const SPARRING: readonly string[] = built ? [built] : FROM_SOURCE;
