import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/** These replace a module, or something global. */
const MOCKING = [
  'src/cli/{models,custom}.test.ts',
  'src/engine/architectures.test.ts',
  'src/custom/sandbox.test.ts',
  'src/node/output/output.test.ts',
];

/** These train every recipe several times. `npm test` leaves them to `npm run test:slow`. */
const SLOW = [
  'src/{cli,recipes}/released.test.ts',
  'src/recipes/recipes.test.ts',
  'src/custom/method.test.ts',
];

export default defineConfig({
  test: {
    maxWorkers: Math.min(8, availableParallelism()),
    globalSetup: 'src/testing/built-cli.ts',
    setupFiles: ['src/testing/all-recipes.ts'],
    // Tests train real models. These only catch a hang; speed is the benchmark's business.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    projects: [
      {
        extends: true,
        test: {
          name: 'shared',
          include: ['{src,workers,bench,scripts,kernels}/**/*.test.{ts,tsx}'],
          exclude: ['**/node_modules/**', ...MOCKING, ...SLOW],
          // Loading onnxruntime and the recipes afresh for each file would take longer than most files' tests.
          isolate: false,
        },
      },
      { extends: true, test: { name: 'isolated', include: MOCKING } },
      { extends: true, test: { name: 'slow', include: SLOW, isolate: false } },
    ],
  },
});
