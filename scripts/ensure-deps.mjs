// Installs dependencies unless they already match the lockfile, so that each npm script works on a fresh clone.
// It is JavaScript because nothing that runs TypeScript is installed yet.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

/** @typedef {Record<string, { version?: string, optional?: boolean }>} Packages */

/** @type {(lockfile: string) => Packages} */
function packagesIn(lockfile) {
  /** @type {unknown} */
  const content = existsSync(lockfile) ? JSON.parse(readFileSync(lockfile, 'utf8')) : { packages: {} };
  return /** @type {{ packages: Packages }} */ (content).packages;
}

const installed = packagesIn('node_modules/.package-lock.json');
const isStale = Object.entries(packagesIn('package-lock.json')).some(
  ([path, { version, optional }]) => path !== '' && !optional && installed[path]?.version !== version,
);

if (isStale) {
  // To standard error, since the command that follows may be printing JSON.
  const { status } = spawnSync('npm ci --include=dev --no-audit --no-fund', {
    shell: true,
    stdio: ['ignore', 2, 2],
  });
  process.exit(status ?? 1);
}
