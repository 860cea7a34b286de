/** A test runner's set-up: builds the command once, since built it starts three times as fast as its source. */
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';

const ROOT = fileURLToPath(new URL('../../', import.meta.url));

/** Names the command to the tests in `SPARRING_TEST_CLI`, and gives what removes it. */
export default async function buildCli(): Promise<() => void> {
  // Each of vitest's projects asks.
  if (process.env.SPARRING_TEST_CLI) return () => undefined;
  // A package of its own, which leaves `build/` alone; inside the checkout, where Node finds the dependencies.
  const cache = join(ROOT, '.cache');
  mkdirSync(cache, { recursive: true });
  const home = mkdtempSync(join(cache, 'cli-'));
  for (const folder of ['public', 'src']) symlinkSync(join(ROOT, folder), join(home, folder), 'junction');
  await build({
    root: ROOT,
    configFile: join(ROOT, 'vite.package.config.ts'),
    logLevel: 'error',
    build: { outDir: join(home, 'build') },
  });
  process.env.SPARRING_TEST_CLI = join(home, 'build', 'cli', 'main.js');
  return () => rmSync(home, { recursive: true });
}
