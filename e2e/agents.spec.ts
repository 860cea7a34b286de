/** The views of what evolves besides weights. Each is held to the state in the run's own file. */
import { AxeBuilder } from '@axe-core/playwright';
import type { Page } from '@playwright/test';
import { z } from 'zod';
import { at } from '../src/graph/arrays.ts';
import { inRole } from '../src/recipes/rollout.ts';
import { trialsSchema } from '../src/recipes/shared/inner-runs.ts';
import { memorySchema } from '../src/recipes/shared/memory.ts';
import { bestOf, fitnessOf, populationSchema } from '../src/recipes/shared/population.ts';
import { bitsOf, cliRun } from './support/cli.ts';
import { expect, SLOW, test } from './support/test.ts';

const UNEVALUATED = '#v=1&eval.every=0&eval.sampledEvery=0';

const view = (page: Page, name: string) => page.getByRole('region', { name, exact: true });

test('edits of a memory in mid-run reach the link, and the link repeats the run', async ({ app, page }) => {
  await app.open(`${UNEVALUATED}&recipe=alita-g&task=workshop&steps=2`);
  await app.takeSteps(1);
  const entries = view(page, 'Memory').getByRole('rowheader').locator('code');
  await expect(entries.nth(1)).toBeVisible();
  const [gone, kept] = await entries.allTextContents();

  const field = page.getByLabel('A tool of your own');
  await app.set('A tool of your own', '<b>lamp</b>');
  await expect(view(page, 'Memory')).toContainText('"<b>lamp</b>" is not a tool');
  await expect(field).toHaveValue('<b>lamp</b>');
  await app.set('A tool of your own', 'Lamp, window');
  await expect(field).toHaveValue('');
  await app.press(`Delete ${gone}`);
  await app.press(`Pin ${kept}`);
  await expect(app.button(`Restore ${gone}`)).toBeVisible();
  await expect(page.getByRole('rowheader', { name: 'lamp window' })).toContainText('from you');
  await app.finish();

  const run = await app.savedRun();
  expect(
    Object.fromEntries(run.experiment.edits.map(({ step, key, value }) => [key, [step, value]])),
  ).toEqual({
    'memory.pinned': [2, `${kept}; lamp window`],
    'memory.deleted': [2, gone],
  });
  expect(await bitsOf(run)).toEqual(await bitsOf(await cliRun(page.url())));
  const { memory } = z.object({ memory: memorySchema }).parse(run.checkpoint.state);
  expect((await entries.allTextContents()).sort()).toEqual(memory.map(({ text }) => text).sort());

  // A finished run goes on, where any other change would start it again.
  await app.press('Empty it');
  await expect(page.getByTestId('step')).toHaveText('step 2 of 7');
  await expect(entries).toHaveCount(0);
  await expect(page.locator('.ask .given')).toHaveCount(0);
});

test('a population of packings is drawn, beside the curve of the best', async ({ app, page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await app.open('#v=1&eval.sampledEvery=0&recipe=theta-evolve&task=packing&steps=4');
  await app.finish();
  const { checkpoint } = await app.savedRun();
  const best = bestOf(z.object({ population: populationSchema }).parse(checkpoint.state).population);
  await expect(app.figure('Best packing')).toBeInViewport({ ratio: 1 });
  await expect(app.figure('Best packing').locator('.headline')).toHaveText(fitnessOf(best).toFixed(3));
  await expect(view(page, 'Population').locator('tbody tr:not(.branch) td:last-child')).toHaveText(
    best.map(({ score }) => score.toFixed(3)),
  );
  await expect(view(page, 'Population').getByLabel('The packing').locator('text')).toHaveCount(12);
});

test('a search tree can be wound back to its first descent', async ({ app, page }) => {
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await app.open(`${UNEVALUATED}&recipe=rstar-math&task=countdown&problems=4&steps=1`);
  await app.finish();
  const problem = await app.figure('Tree search').locator('.headline').textContent();
  const { groups } = await app.savedRun();
  const steps = inRole(
    at(
      groups.filter((group) => group.problem === problem),
      0,
    ),
    'step',
  );
  await expect(page.locator('.tree-node')).toHaveCount(steps.length);
  await page.getByRole('slider', { name: 'Descent' }).press('Home');
  await expect(page.locator('.tree-node')).toHaveCount(
    steps.filter(({ annotations }) => annotations?.descent === 1).length,
  );
});

test('inner runs show what taught each copy, and which was kept', async ({ app, page }) => {
  await app.open(`${UNEVALUATED}&recipe=seal&task=passages&problems=1&steps=1`);
  await app.finish();
  const { trials } = z.object({ trials: trialsSchema }).parse((await app.savedRun()).checkpoint.state);
  const shown = (share: number) => `${(100 * share).toFixed(0)}%`;
  await expect(view(page, 'Inner runs').locator('tbody tr')).toHaveText(
    trials.map(
      ({ taught, before, after, kept }) =>
        `${taught}${shown(before)} → ${shown(after)}${kept ? 'yes' : 'no'}`,
    ),
  );
});

test('the emptied memory is charted, and the views pass axe on a phone', SLOW, async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await app.open('#v=1&eval.sampledEvery=0&recipe=inspo&task=search&steps=2');
  await app.finish();
  expect(at(await app.table('Held-out accuracy'), 0)).toContain('memory emptied');
  await expect(view(page, 'Memory').getByRole('rowheader').first()).toBeVisible();
  const { violations } = await new AxeBuilder({ page }).include('main').setLegacyMode().analyze();
  expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});
