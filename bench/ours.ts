/** Our engine as users meet it: the production build, in a worker of headless Chromium. */
import type { Browser, Page } from '@playwright/test';
import { launchChromium } from '../e2e/support/browser.ts';
import { buildSite, serveSite } from '../e2e/support/site.ts';
import type { Request } from '../workers/benchmark/benchmark-host.ts';
import type { Measurement } from '../workers/benchmark/measure.ts';

export async function withBenchmarkPage<T>(work: (page: Page, browser: Browser) => Promise<T>): Promise<T> {
  await buildSite();
  const [site, browser] = await Promise.all([serveSite(), launchChromium()]);
  try {
    const page = await browser.newPage({ serviceWorkers: 'block' });
    await page.goto(`${site.url}benchmark.html`);
    return await work(page, browser);
  } finally {
    await browser.close();
    await site.close();
  }
}

export function measureIn(page: Page, request: Request): Promise<Measurement> {
  return page.evaluate((given) => window.inNewWorker((host) => host.measure(given)), request);
}
