import { readRunFile, writeRunFile } from '../src/formats/run-file.ts';
import { mapValues } from '../src/graph/arrays.ts';
import { bitsOf, cliRun, TWENTY, twentySteps } from './support/cli.ts';
import { Playground, SMALL } from './support/playground.ts';
import { expect, SLOW, test } from './support/test.ts';

test('20 steps equal 10, a reload and 10 more, also from the middle of a step', async ({ app, page }) => {
  await app.open(TWENTY);
  await app.takeSteps(10);
  await page.reload();
  await app.restsAt(10);
  await app.takeSteps(2);
  await app.button('Phase').dblclick();
  await expect(app.status).toContainText('Step 13, solve');
  await page.reload();
  await app.restsAt(12);
  await app.finish();
  expect(await bitsOf(await app.savedRun())).toEqual(await bitsOf(await twentySteps()));
});

test(
  'a playing run goes on by itself after a reload, a killed worker and a frozen one',
  SLOW,
  async ({ app, page }) => {
    await app.open(`${SMALL}&steps=100000&eval.every=1000`);
    await app.press('Play');
    await app.tab('Runs');
    await expect(page.getByRole('list', { name: 'Saved runs' })).toContainText(/step \d/);
    await page.reload();
    expect(await app.step()).toBeGreaterThan(0);
    await app.passes(await app.step());

    const kill = (): void => close();
    const freeze = (): void =>
      void setTimeout(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0));
    for (const fault of [kill, freeze]) {
      await app.worker().evaluate(fault);
      await expect(page.getByText(/The worker .*went on from its checkpoint at step [1-9]/)).toBeVisible();
      await app.press('Dismiss');
      await app.passes(await app.step());
    }
    await app.press('Pause');
    await expect(page.getByTestId('saved')).toHaveText('saved');
    const run = await app.savedRun();
    expect(await bitsOf(run)).toEqual(
      await bitsOf(await cliRun(page.url(), '--stop-at', String(run.checkpoint.step))),
    );
  },
);

test('saved runs are listed, to rename, resume and delete', SLOW, async ({ app, page }) => {
  await app.open();
  await app.takeSteps(2);
  await app.press('Reset');
  await app.restsAt(0);
  await app.takeSteps(1);
  await app.tab('Runs');
  const runs = page.getByRole('list', { name: 'Saved runs' }).getByRole('listitem');
  await expect(runs).toContainText(['step 1', 'step 2']);

  const older = runs.filter({ hasText: 'step 2' });
  await older.getByRole('textbox').fill('The first try');
  await older.getByRole('button', { name: 'Resume' }).click();
  await app.restsAt(2);
  await app.takeSteps(1);
  await page.reload();
  await app.tab('Runs');
  await expect(runs.first().getByRole('textbox')).toHaveValue('The first try');

  await runs.first().getByRole('button', { name: 'Delete' }).click();
  await app.press('Delete for good?');
  await expect(runs).toContainText(['step 1']);
  await app.restsAt(0);
  await expect(runs).toHaveCount(1);
});

test('two tabs on one run each keep a whole run of their own', SLOW, async ({ app, context, site }) => {
  await app.open(TWENTY);
  await app.takeSteps(5);
  const other = new Playground(await context.newPage(), site);
  await other.open();
  await other.tab('Runs');
  await other.press('Resume');
  await other.restsAt(5);

  await app.finish();
  await app.restsAt(20);
  await other.press('Freeze the solver');
  await expect(other.page.getByText(/this tab goes on as .*\(copy\)/)).toBeVisible();
  await other.takeSteps(2);

  await Promise.all([app.page.reload(), other.page.reload()]);
  await other.restsAt(7);
  await app.restsAt(20);
  expect(await bitsOf(await app.savedRun())).toEqual(await bitsOf(await twentySteps()));
  expect((await other.savedRun()).experiment.edits[0]).toEqual({
    step: 6,
    key: 'solver.frozen',
    value: true,
  });
});

test(
  'full storage is reported, the run continues, and saving resumes when there is room',
  SLOW,
  async ({ app, page, context, site }) => {
    const devtools = await context.newCDPSession(page);
    const { origin } = new URL(site.url);
    await devtools.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 10_000 });
    await app.open();
    await app.press('Step');
    await expect(app.alert).toContainText('storage is full');
    await app.press('Step');
    await app.passes(1);

    await devtools.send('Storage.overrideQuotaForOrigin', { origin });
    await app.takeSteps(1);
    await expect(app.alert).toBeHidden();
    await page.reload();
    await app.restsAt(3);
    expect((await app.savedRun()).history).toHaveLength(4);
  },
);

test('blocked storage is reported, and the run finishes and can be saved as a file', async ({
  app,
  page,
}) => {
  await page.addInitScript(() => {
    const get = (): never => {
      throw new DOMException('Access is denied', 'SecurityError');
    };
    for (const name of ['indexedDB', 'localStorage']) Object.defineProperty(window, name, { get });
  });
  await app.open(TWENTY);
  await app.finish();
  await expect(app.alert).toContainText('storage is blocked');
  expect(await bitsOf(await app.savedRun())).toEqual(await bitsOf(await twentySteps()));
});

test('numbers that overflow stop the run at its last good step', SLOW, async ({ app }) => {
  const run = await readRunFile('run', await twentySteps(10));
  const adapters = mapValues(run.checkpoint.adapters, (adapter) => ({
    ...adapter,
    parameters: adapter.parameters.map(() => 1e30),
  }));
  const doomed = { ...run, checkpoint: { ...run.checkpoint, adapters } };
  await app.open();
  await app.openFile('doomed.sparring', writeRunFile(doomed));
  await app.restsAt(10);
  await app.press('Play');
  await expect(app.alert).toContainText(/overflowed.*step 10, the last good one/);
  expect(await bitsOf(await app.savedRun())).toEqual(await bitsOf(doomed));
});
