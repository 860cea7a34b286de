import { readFile } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';
import type { Browser, Page } from '@playwright/test';
import { total } from '../src/learn/statistics.ts';

export async function heapMegabytes(page: Page): Promise<number> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('HeapProfiler.collectGarbage');
  const { usedSize } = await devtools.send('Runtime.getHeapUsage');
  await devtools.detach();
  return usedSize / 1e6;
}

/** Of the tab's process, which holds the page, its worker and their wasm. */
export interface ProcessMemory {
  /** All that is resident but mapped files: heaps, buffers, wasm, compiled code and painted tiles. */
  readonly ownMegabytes: number;
  /** With the mapped files too. They are the browser's own program, of which all tabs share one copy. */
  readonly residentMegabytes: number;
}

const POLL_MS = 20;

async function renderers(browser: Browser): Promise<number[]> {
  const devtools = await browser.newBrowserCDPSession();
  const { processInfo } = await devtools.send('SystemInfo.getProcessInfo');
  await devtools.detach();
  return processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => id);
}

/** The most that any of the processes has, adding up some lines of its status. */
async function megabytes(processes: readonly number[], lines: readonly string[]): Promise<number> {
  const sizes = processes.map(async (id) => {
    const status = await readFile(`/proc/${id}/status`, 'utf8').catch(() => '');
    return total(lines.map((line) => Number(new RegExp(`${line}:\\s*(\\d+)`).exec(status)?.[1] ?? 0)));
  });
  return (Math.max(...(await Promise.all(sizes))) * 1024) / 1e6;
}

const own = (processes: readonly number[]): Promise<number> =>
  megabytes(processes, ['RssAnon', 'RssShmem', 'VmSwap']);

/** Null where there is no `/proc`. */
export async function processMemory(browser: Browser): Promise<ProcessMemory | null> {
  if (process.platform !== 'linux') return null;
  const processes = await renderers(browser);
  return { ownMegabytes: await own(processes), residentMegabytes: await megabytes(processes, ['VmRSS']) };
}

/** The peak until `work` is over. Linux remembers only the peak of all that is resident, so the other is polled. */
export async function peakMemory(browser: Browser, work: Promise<unknown>): Promise<ProcessMemory | null> {
  if (process.platform !== 'linux') return null;
  const processes = await renderers(browser);
  const over = work.then(() => true);
  let ownMegabytes = 0;
  do ownMegabytes = Math.max(ownMegabytes, await own(processes));
  while (!(await Promise.race([over, setTimeout(POLL_MS, false)])));
  return { ownMegabytes, residentMegabytes: await megabytes(processes, ['VmHWM']) };
}
