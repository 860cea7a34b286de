/** A comparison in the page: its link, its figure, and what becomes of it on a reload or a deletion. */
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { AxeBuilder } from '@axe-core/playwright';
import type { Locator } from '@playwright/test';
import Papa from 'papaparse';
import { attach } from '../src/custom/attachments.ts';
import { SPARRING } from '../src/testing/command.ts';
import { drop } from './support/drop.ts';
import { Playground } from './support/playground.ts';
import { ROOT } from './support/site.ts';
import { expect, patchWorkers, SLOW, test } from './support/test.ts';

const LIGHT = 'task=clock&problems=6&groupSize=4&steps=2';
const RUN = `#v=1&recipe=dr-grpo&${LIGHT}&seed=7&eval.sampledEvery=0`;
const HEADING = 'Dr. GRPO against GRPO';

const arm = (side: string, link: string): string => link.replace(/^|&/g, `&${side}.`);
const linkOf = (seeds: string, a = 'recipe=dr-grpo', b = 'recipe=grpo'): string =>
  `#compare=1&seeds=${seeds}${arm('a', `${a}&${LIGHT}`)}${arm('b', `${b}&${LIGHT}`)}`;

const progress = ({ page }: Playground): Locator => page.getByRole('status', { name: 'Progress' });
const verdict = ({ page }: Playground): Locator => page.getByRole('region', { name: 'Verdict' });
const listed = ({ page }: Playground): Locator =>
  page.getByRole('list', { name: 'Comparisons' }).getByRole('listitem');
const saved = async (app: Playground, file: string): Promise<Buffer> =>
  (await app.download(() => app.press(`Save ${file}`))).bytes;

/** Workers never answer for the runs at these seeds, of one recipe or of any. */
function stall({ site }: Playground, seeds: number[], recipe = ''): void {
  patchWorkers(
    site,
    (stalled) =>
      addEventListener('message', (event) => {
        if (event.data.path?.[0] !== 'trace') return;
        const { settings } = event.data.argumentList[0].value.experiment;
        if (stalled.seeds.includes(settings.seed) && ['', settings.recipe].includes(stalled.recipe))
          event.stopImmediatePropagation();
      }),
    { seeds, recipe },
  );
}

async function deleteFrom(place: Locator): Promise<void> {
  await place.getByRole('button', { name: 'Delete', exact: true }).click();
  await place.getByRole('button', { name: 'Delete for good?' }).click();
}

test(
  "a comparison's link gives the same figure in a fresh profile, and the command line's values",
  SLOW,
  async ({ app, page, site, browser }, info) => {
    await app.open(RUN);
    await app.finish();
    const own = (await app.savedRun()).history.at(-1)?.metrics['eval/greedy'];
    await app.press('Run the controls');
    await expect(page.getByRole('heading', { name: HEADING })).toBeFocused();
    await expect(progress(app)).toHaveText('Finished: 5 of 5 seeds');
    await expect(page.getByRole('rowheader', { name: '7 (the open run)' })).toBeVisible();
    const link = page.url();
    await expect(page.getByLabel('The link')).toHaveValue(link);

    const out = info.outputPath('figure.svg');
    const { stdout } = await promisify(execFile)(
      process.execPath,
      [...SPARRING, 'compare', link, '--json', '--jobs', '1', '--out', out],
      { cwd: ROOT, env: { ...process.env, SPARRING_CACHE: info.outputPath('cache') } },
    );
    const printed = JSON.parse(stdout);
    expect(printed.seeds).toEqual([7, 8, 9, 10, 11]);
    expect(printed.a[0]).toBe(own);
    expect(new Set([...printed.a, ...printed.b]).size).toBeGreaterThan(2);

    const fresh = new Playground(await browser.newPage(), site);
    await fresh.page.goto(link);
    await expect(progress(fresh)).toHaveText('Finished: 5 of 5 seeds');
    for (const [file, extension] of Object.entries({ SVG: 'svg', CSV: 'csv', Caption: 'txt' })) {
      const written = readFileSync(out.replace(/svg$/, extension), 'utf8');
      expect([String(await saved(app, file)), String(await saved(fresh, file))]).toEqual([written, written]);
    }
    const rows = Papa.parse<Record<string, string>>(String(await saved(fresh, 'CSV')), { header: true }).data;
    const finals = (series: string): number[] =>
      printed.seeds.map((seed: number) =>
        Number(rows.findLast((row) => row.series === series && row.seed === String(seed))?.value),
      );
    expect({ a: finals('Dr. GRPO'), b: finals('GRPO') }).toEqual({ a: printed.a, b: printed.b });
    const points = Math.abs(100 * printed.difference.mean).toFixed(1);
    await expect(verdict(fresh)).toContainText(`${points} points`);
    expect((await saved(fresh, 'PNG')).toString('latin1', 1, 4)).toBe('PNG');
    await fresh.page.close();

    await expect(page.getByRole('region', { name: HEADING })).not.toContainText(/eval\/|solver\./, {
      useInnerText: true,
    });
    await app.press('Back to the playground');
    await expect(app.button('Run the controls')).toBeFocused();
    await app.restsAt(2);
    await expect(listed(app)).toContainText(['Finished: 5 of 5 seeds']);
  },
);

test(
  'a reload in the middle goes on from the finished runs, and half a pair is no seed',
  SLOW,
  async ({ app, page, site }) => {
    stall(app, [2, 3], 'grpo');
    await page.goto(site.url + linkOf('1-3'));
    const second = page.getByRole('row', { name: /^2 / });
    await expect(second).toContainText('50% trained');
    await expect(progress(app)).toHaveText('Running: 1 of 3 seeds');
    await expect(app.figure('Learning curves')).toContainText('One seed, so no interval');

    await app.press('Stop');
    await page.reload();
    await expect(progress(app)).toHaveText('Unfinished: 1 of 3 seeds');
    await expect(second).toContainText('not finished');

    // From here on, it would never end if it ran the first seed again.
    stall(app, [1, 3]);
    await app.press('Resume');
    await expect(progress(app)).toHaveText('Running: 2 of 3 seeds');
    await expect(verdict(app)).toBeHidden();
    await expect(app.button('Save SVG')).toBeDisabled();

    stall(app, [1, 2]);
    await page.reload();
    await expect(progress(app)).toHaveText('Finished: 3 of 3 seeds');
    await expect(verdict(app)).toContainText(/Over 3 seeds/);
    await expect(app.figure('Learning curves')).toContainText('means over 3 paired seeds (1, 2, 3)');
  },
);

test(
  'one that is deleted while it runs does not come back, from this tab or another',
  SLOW,
  async ({ app, page, site, context }) => {
    const link = site.url + linkOf('1-200');
    await page.goto(link);
    await expect(progress(app)).toHaveText(/^Running: [1-9]/);
    await deleteFrom(page.getByRole('region', { name: HEADING }));
    await app.ready();
    await expect.poll(() => page.workers().filter((each) => !each.url().includes('helper')).length).toBe(1);
    await page.reload();
    await app.ready();
    await expect(listed(app)).toHaveCount(0);

    const other = new Playground(await context.newPage(), site);
    await other.page.goto(link);
    await expect(progress(other)).toHaveText(/^Running: [1-9]/);
    await page.reload();
    await expect(listed(app)).toContainText([/Unfinished: \d+ of 200 seeds/]);
    await deleteFrom(listed(app));
    await expect(other.page.getByText('deleted in another tab')).toBeVisible();
    await expect(progress(other)).toHaveText('Unfinished: 0 of 200 seeds');
    await page.reload();
    await app.tab('Runs');
    await expect(page.getByText('No runs have been saved yet.')).toBeVisible();
    await expect(listed(app)).toHaveCount(0);
  },
);

test('code in either side of a link waits for consent', SLOW, async ({ app, page, site }) => {
  const method = (factor: number): string =>
    `recipe=grpo&own.method=${encodeURIComponent(`export default { extends: 'grpo', advantages: (all) => all.map((r) => ${factor} * r) };`)}`;
  await page.goto(site.url + linkOf('1-2', method(1), method(-1)));
  for (const code of ['=> 1 * r', '=> -1 * r']) {
    await expect(page.getByRole('region', { name: 'This experiment comes with code' })).toContainText(code);
    await expect(progress(app)).toHaveText('Waiting: 0 of 2 seeds');
    expect(page.workers()).toEqual([]);
    await app.press('Run this code');
  }
  await expect(progress(app)).toHaveText('Finished: 2 of 2 seeds');
  await expect(page).toHaveURL(/#compare=/);
});

test(
  'it runs on behind the playground, takes more seeds, and is accessible',
  SLOW,
  async ({ app, page, site }) => {
    stall(app, [2]);
    await page.goto(site.url + linkOf('1-2'));
    await expect(progress(app)).toHaveText('Running: 1 of 2 seeds');
    await app.press('Back to the playground');
    await expect(listed(app)).toContainText(['Running: 1 of 2 seeds']);
    stall(app, [1]);
    await page.reload();
    await expect(listed(app)).toContainText(['Finished: 2 of 2 seeds']);

    stall(app, [1, 2]);
    await page.getByRole('link', { name: HEADING }).click();
    await expect(verdict(app)).toBeVisible();
    await page.getByText('Ask another question').click();
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
    await app.set('Seeds', '3');
    await expect(progress(app)).toHaveText('Finished: 3 of 3 seeds');
    await expect(page).toHaveURL(/seeds=1-3&/);
    await page.goBack();
    await expect(progress(app)).toHaveText('Finished: 2 of 2 seeds');
  },
);

test('a damaged link, and a run that fails, are named', SLOW, async ({ app, page, site }) => {
  await page.goto(site.url + linkOf('1,1'));
  await expect(app.alert).toContainText('seeds: 1 is there twice');
  await page.goto(`${site.url}${linkOf('1-2')}&metric=eval/exploitability`);
  await expect(app.alert).toContainText(/Dr. GRPO failed at seed \d.*nothing to measure/);
  await expect(progress(app)).toHaveText('Failed: 0 of 2 seeds');
});

test(
  'a link asks for its file of problems, and an unclear verdict offers the seeds it needs',
  SLOW,
  async ({ app, page, site }) => {
    const sums = readFileSync(join(ROOT, 'public/samples/clock-sums.csv'));
    const [question, answer] = String(sums).split(/[,\r\n]/);
    const data = `source=uniform&data=${attach('sums.csv', sums).value}&data.question=${question}&data.answer=${answer}`;
    await page.goto(site.url + linkOf('1-2', `recipe=grpo&solver.lr=0.03&${data}`, `recipe=grpo&${data}`));
    await expect(page.getByRole('heading', { name: 'This experiment needs “sums.csv”' })).toBeVisible();
    await drop(page, { 'sums.csv': sums });
    await expect(verdict(app)).toContainText('No clear difference');
    const [, more] = /about (\d+) more seeds? would settle it/.exec(await verdict(app).innerText()) ?? [];
    await page.getByRole('button', { name: new RegExp(`^Add ${more} seeds?$`) }).click();
    await expect(page).toHaveURL(new RegExp(`seeds=1-${2 + Number(more)}&`));
    await expect(progress(app)).toContainText(`of ${2 + Number(more)} seeds`);
  },
);

test(
  '"Run the controls" sets an own method against the recipe that it extends',
  SLOW,
  async ({ app, page, site }) => {
    const method = "export default { extends: 'grpo', advantages: (all) => all.map((reward) => -reward) };";
    await page.goto(
      `${site.url}#recipe=grpo&${LIGHT}&eval.sampledEvery=0&own.method=${encodeURIComponent(method)}`,
    );
    await expect(app.button('Run the controls')).toBeDisabled();
    await app.press('Run this code');
    await app.press('Run the controls');
    await expect(page.getByRole('heading', { name: 'Your method against GRPO' })).toBeVisible();
    await expect(progress(app)).toHaveText(/^(Running|Finished): [1-5] of 5 seeds/);
  },
);
