// Installs dependencies if they are missing or older than the lockfile, so that each npm script works on a fresh
// clone. It is JavaScript because nothing that runs TypeScript is installed yet.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';

/** @type {(path: string) => number} */
const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

// `npm install` writes its two records moments apart, in either order.
const SLACK_MS = 5000;

if (modified('node_modules/.package-lock.json') + SLACK_MS < modified('package-lock.json')) {
  // To standard error, since the command that follows may be printing JSON.
  const { status } = spawnSync('npm ci --include=dev --no-audit --no-fund', {
    shell: true,
    stdio: ['ignore', 2, 2],
  });
  process.exit(status ?? 1);
}
