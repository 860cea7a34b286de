import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{src,workers,bench,scripts,kernels}/**/*.test.{ts,tsx}'],
    exclude: ['**/node_modules/**'],
    // Tests train real models. These only catch a hang; speed is the benchmark's business.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
