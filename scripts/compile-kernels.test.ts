import { expect, test } from 'vitest';
import committed from '../src/engine/kernel/compiled.json' with { type: 'json' };
import { compileKernels } from './compile-kernels.ts';

test('the committed kernels are what their source compiles to (if not, run `npm run build:kernels`)', async () => {
  expect((await compileKernels()).wasm === committed.wasm).toBe(true);
});
