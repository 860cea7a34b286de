import { readFile } from 'node:fs/promises';
import type { Browser, Page } from '@playwright/test';

export async function heapMegabytes(page: Page): Promise<number> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('HeapProfiler.collectGarbage');
  const { usedSize } = await devtools.send('Runtime.getHeapUsage');
  await devtools.detach();
  return usedSize / 1e6;
}

/** Of the largest renderer, which holds the page, its worker and their wasm. Null where there is no `/proc`. */
export async function processMegabytes(browser: Browser, when: 'now' | 'peak'): Promise<number | null> {
  if (process.platform !== 'linux') return null;
  const devtools = await browser.newBrowserCDPSession();
  const { processInfo } = await devtools.send('SystemInfo.getProcessInfo');
  await devtools.detach();
  const line = when === 'peak' ? /VmHWM:\s*(\d+)/ : /VmRSS:\s*(\d+)/;
  const sizes = processInfo
    .filter(({ type }) => type === 'renderer')
    .map(async ({ id }) =>
      Number(line.exec(await readFile(`/proc/${id}/status`, 'utf8').catch(() => ''))?.[1] ?? 0),
    );
  return (Math.max(...(await Promise.all(sizes))) * 1024) / 1e6;
}
