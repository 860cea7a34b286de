/** A method of one's own, from the editor to the link and the command line. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import type { Locator } from '@playwright/test';
import { need } from '../src/graph/arrays.ts';
import { bitsOf, cliRun } from './support/cli.ts';
import { Playground } from './support/playground.ts';
import { ROOT } from './support/site.ts';
import { expect, SLOW, test } from './support/test.ts';

const LIGHT =
  '#v=1&recipe=grpo&task=clock-free&problems=6&groupSize=4&steps=6&eval.every=0&eval.sampledEvery=0';
const REPLAY = 'examples/methods/regret-replay.js';

/** `line` is the fourth. */
const methodWith = (line: string): string => `export default {
  extends: 'grpo',
  advantages(rewards, { step, log }) {
    ${line}
    return rewards.map((reward) => 2 * reward - 0.25);
  },
};`;

async function openEditor(app: Playground): Promise<Record<'editor' | 'fault' | 'marked', Locator>> {
  const { page } = app;
  await app.open(LIGHT);
  await app.tab('Your own');
  await app.press('Method');
  return {
    editor: page.getByLabel('Method code'),
    fault: page.locator('.workbench .fault'),
    marked: page.locator('.cm-line.faulty'),
  };
}

async function adoptMethod(app: Playground): Promise<void> {
  await app.press('Use this method');
  await expect(app.page.getByLabel('Method in use')).toHaveText('The run uses this method.');
}

test('a method is tried as it is typed, and its faults are named and marked by line', async ({
  app,
  page,
}) => {
  const { editor, fault, marked } = await openEditor(app);
  await editor.fill(methodWith("log('size', rewards.length);"));
  await expect(page.locator('.workbench')).toContainText('size: 4');
  const rows = await page
    .getByLabel('Sample groups')
    .locator('tbody tr')
    .evaluateAll((all) =>
      all.map((row) =>
        [...row.children]
          .slice(2)
          .map((cell) => cell.textContent)
          .join(' '),
      ),
    );
  expect(rows).toHaveLength(12);
  expect(new Set(rows)).toEqual(new Set(['1 +1.75', '0 −0.25']));

  await editor.fill(methodWith('const = 1;'));
  await expect(fault).toContainText(/SyntaxError.* on line 4/);
  await expect(marked).toHaveText('const = 1;');
  await expect(app.button('Use this method')).toBeDisabled();

  await editor.fill(methodWith("\nthrow new RangeError('too far');"));
  await expect(fault).toContainText('advantages threw RangeError: too far on line 5');
  await expect(marked).toHaveText("throw new RangeError('too far');");
  await expect(app.button('Use this method')).toBeDisabled();
  const { violations } = await new AxeBuilder({ page }).include('.own').setLegacyMode().analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);

  await editor.fill(methodWith(''));
  await expect(app.button('Use this method')).toBeEnabled();
  await expect(fault).toBeEmpty();
  await expect(marked).toHaveCount(0);
});

test(
  'a method with state has the same bits across a reload, from its link, and in the CLI',
  SLOW,
  async ({ app, browser, page, site }) => {
    const { editor } = await openEditor(app);
    await page.getByRole('combobox', { name: 'Example' }).selectOption('regret-replay');
    await expect(editor).toContainText('informative');
    await adoptMethod(app);
    await app.tab('Settings');
    await expect(page.getByLabel('replayed', { exact: true })).toHaveValue('0.5');
    await app.set('replayed', '0.75');
    await expect(page).toHaveURL(/[#&]replayed=0\.75/);
    const link = page.url();

    await app.ready();
    await app.takeSteps(3);
    await page.reload();
    await app.restsAt(3);
    await app.finish();
    const run = await app.savedRun();
    expect(run.experiment.settings['own.method']).toBe(readFileSync(join(ROOT, REPLAY), 'utf8'));
    const replayed = run.history.slice(1).map(({ metrics }) => need(metrics, 'custom/replayed'));
    // Only state that outlived the reload can give step 4 something to replay.
    expect(replayed[0]).toBe(0);
    expect(replayed[3]).toBeGreaterThan(0);

    await app.tab('More charts');
    await expect(app.figure('replayed').locator('.series')).toHaveCount(1);
    expect((await app.table('replayed')).slice(1).map(([, value]) => Number(value))).toEqual(replayed);

    const expected = await bitsOf(run);
    expect(await bitsOf(await cliRun(LIGHT, '--recipe', REPLAY, '--set', 'replayed=0.75'))).toEqual(expected);

    const context = await browser.newContext();
    const stranger = new Playground(await context.newPage(), site);
    await stranger.page.goto(link);
    await expect(
      stranger.page.getByRole('region', { name: 'This experiment comes with code' }),
    ).toContainText('regret * random()');
    expect(stranger.page.workers()).toEqual([]);
    await stranger.press('Run this code');
    await stranger.finish();
    expect(await bitsOf(await stranger.savedRun())).toEqual(expected);
    await context.close();
  },
);

test(
  "a value from the form outlives a change of code, but not a change of the code's default",
  SLOW,
  async ({ app, page }) => {
    const { editor } = await openEditor(app);
    const adopt = async (gain: number, name: string): Promise<void> => {
      await app.tab('Your own');
      await editor.fill(
        methodWith(`log('${name}', 1);`).replace("'grpo',", `'grpo', settings: { gain: ${gain} },`),
      );
      await expect(page.locator('.workbench')).toContainText(`${name}: 1`);
      await adoptMethod(app);
      await app.tab('Settings');
    };
    const field = page.getByLabel('gain', { exact: true });
    await adopt(1, 'first');
    await app.set('gain', '5');
    await expect(page).toHaveURL(/[#&]gain=5/);
    await adopt(1, 'second');
    await expect(field).toHaveValue('5');
    await adopt(2, 'third');
    await expect(field).toHaveValue('2');
  },
);

test(
  'a hook that fails at step 3 stops the run, which goes on from step 2 once it is mended',
  SLOW,
  async ({ app, page }) => {
    const { editor, fault, marked } = await openEditor(app);
    const trap = "if (step === 3) throw new Error('not today');";
    await editor.fill(methodWith(`log('step', step);\n${trap}`));
    await expect(page.locator('.workbench')).toContainText('step: 1');
    await adoptMethod(app);
    await app.press('Play');
    const message = 'own.method: advantages threw Error: not today on line 5';
    await expect(app.alert).toContainText(message);
    await expect(page.getByTestId('step')).toContainText('step 2 of');

    await app.tab('Settings');
    await app.press('Open the code');
    await expect(fault).toContainText(message);
    await expect(marked).toHaveText(trap);

    await editor.fill(methodWith("log('mended', step);"));
    await expect(page.locator('.workbench')).toContainText('mended: 1');
    await adoptMethod(app);
    await expect(app.alert).toBeHidden();
    await expect(marked).toHaveCount(0);
    await app.restsAt(2);
    await expect(page).toHaveURL(/at\.3\.own\.method=/);
    await app.finish();

    const run = await app.savedRun();
    const logged = (name: string) => run.history.flatMap(({ metrics }) => metrics[`custom/${name}`] ?? []);
    expect([logged('step'), logged('mended')]).toEqual([
      [1, 2],
      [3, 4, 5, 6],
    ]);
    expect(await bitsOf(run)).toEqual(await bitsOf(await cliRun(page.url())));
  },
);
