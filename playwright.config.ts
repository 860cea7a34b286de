import { availableParallelism } from 'node:os';
import { defineConfig } from '@playwright/test';
import { launchOptions } from './e2e/support/browser.ts';

export default defineConfig({
  testDir: 'e2e',
  globalSetup: './e2e/support/setup.ts',
  // Each test trains a real model, which takes a core of its own.
  workers: Math.min(2, availableParallelism()),
  // These only catch a hang; speed is the benchmark's business.
  timeout: 300_000,
  expect: { timeout: 120_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: { launchOptions: launchOptions(), viewport: { width: 1440, height: 900 }, serviceWorkers: 'block' },
});
