import type { Locator } from '@playwright/test';
import { readRunFile, writeRunFile } from '../src/formats/run-file.ts';
import { at } from '../src/graph/arrays.ts';
import { rewardOf, shown } from '../src/learn/rewards.ts';
import type { Metrics } from '../src/recipes/rollout.ts';
import { COMMON_METRICS } from '../src/run/metrics.ts';
import { factsUsed } from '../src/tasks/clock.ts';
import { twentySteps } from './support/cli.ts';
import { SMALL } from './support/playground.ts';
import { expect, SLOW, test } from './support/test.ts';

test("the arena and the inspector show the run's own numbers", async ({ app, page }) => {
  await app.open(
    '#v=1&recipe=r-zero&task=clock-free&problems=12&groupSize=8&eval.sampledEvery=0&vote.minLead=0&vote.minShare=0',
  );
  await app.takeSteps(1);
  const { groups, history } = await app.savedRun();
  const index = groups.findIndex(({ attempts }) => attempts.some(({ advantage }) => advantage?.value));
  const { problem, proposal, attempts, vote } = at(groups, index);

  const problems = page.getByRole('list', { name: 'The problems of step 1' }).getByRole('button');
  await expect(problems).toHaveCount(groups.length);
  const listed = problems.filter({ has: page.getByText(problem ?? '', { exact: true }) }).first();
  await expect(listed).toContainText(`reward ${rewardOf(proposal?.terms ?? []).toFixed(2)}`);
  await listed.click();
  await expect(page.locator('.attempts .tokens')).toHaveText(attempts.map(({ completion }) => completion));

  const sums = (await app.table('Sums the solver knows')).slice(1);
  expect(sums.map((row) => row[1])).toEqual(
    at(history, 0).probes?.map((chance) => `${(100 * chance).toFixed(0)}%`),
  );
  expect(sums.some((row) => Number(row[2]) > 0)).toBe(true);
  const used = new Set(
    attempts.flatMap(({ completion }) => factsUsed(completion).map(({ total, digit }) => `${total}${digit}`)),
  );
  await expect(page.locator('.cell.used')).toHaveCount(used.size);

  await app.takeSteps(8);
  await expect(app.figure('Sums the solver knows').locator('.pressure').first()).toBeVisible();
  await app.press('Inspect the numbers');
  const inspector = page.getByRole('dialog');
  await inspector.getByLabel(/^Step/).selectOption('1');
  await inspector.getByRole('combobox', { name: 'Problem' }).selectOption({ index });
  await expect(inspector.locator('.chip.winner')).toHaveText(`${vote?.label} × ${vote?.tally[0]?.votes}`);
  for (const { name, working } of proposal?.terms ?? [])
    await expect(inspector.getByLabel('The reward of the problem')).toContainText(name + (working ?? ''));

  await inspector.getByRole('radio', { name: 'Attempt 2' }).check();
  const { terms = [], advantage, logp } = at(attempts, 1);
  await expect(inspector.getByLabel('The reward of attempt 2')).toContainText(
    `(${shown(rewardOf(terms))} − ${shown(advantage?.baseline ?? 0)}) / ${shown(advantage?.scale ?? 0)}`,
  );
  await expect(
    inspector.getByLabel('The tokens of attempt 2').getByRole('row').nth(1).getByRole('cell'),
  ).toHaveText(logp.map((each) => `${(100 * Math.exp(each)).toFixed(0)}%`));
});

test(
  'every metric has a chart, a sentence and a table, and reward stands beside the truth',
  SLOW,
  async ({ app, page }) => {
    await app.open('#v=1&recipe=r-zero&task=clock-free&problems=8&steps=4&vote.minLead=0');
    await app.finish();
    const { history } = await app.savedRun();

    const bars = await app.figure('Held-out accuracy').locator('.error-bars').getAttribute('d');
    expect(bars?.match(/V/g)).toHaveLength(2);
    expect((await app.table('Held-out accuracy')).at(-1)?.[1]).toMatch(/^[\d.]+% \([\d.]+% to [\d.]+%\)$/);
    expect((await app.table('Rewards'))[0]).toEqual([
      'Step',
      'solver',
      'challenger',
      'true accuracy',
      'label accuracy',
    ]);
    const frontier = await app.table('Frontier');
    expect(frontier.map(([steps]) => steps)).toEqual(['Steps', '1', '2', '3', '4']);
    expect(frontier[4]?.[1]).toContain(
      `${(100 * (history[4]?.accuracyByLevel?.[0] ?? 0)).toFixed(0)}% right`,
    );

    await app.tab('More charts');
    const panel = page.getByRole('tabpanel');
    await expect(panel).toContainText('no chart of the loss');
    const metrics = [...new Set(history.flatMap((record) => Object.keys(record.metrics)))];
    await expect(panel.locator('.series')).toHaveCount(metrics.length);
    const text = await panel.innerText();
    for (const metric of metrics) {
      expect(text).toContain(metric);
      expect(text).toContain(COMMON_METRICS[metric]?.description ?? metric);
    }
  },
);

test('a chart puts its line on its axes, and can be read by pointer or keys while it grows', async ({
  app,
  page,
}) => {
  await app.open(`${SMALL}&steps=100000&eval.every=1000`);
  const accuracy = app.figure('Held-out accuracy');
  const centreOf = async (mark: Locator) => {
    await mark.waitFor({ state: 'attached' });
    const { y, height } = await mark.evaluate((element: SVGGraphicsElement) =>
      element.getBoundingClientRect(),
    );
    return y + height / 2;
  };
  const rules = accuracy.locator('.recharts-cartesian-grid line');
  const [bottom, top] = [await centreOf(rules.first()), await centreOf(rules.last())];
  const drawn = (bottom - (await centreOf(accuracy.locator('.series circle')))) / (bottom - top);
  expect(100 * drawn).toBeCloseTo(Number.parseFloat(await accuracy.locator('.headline').innerText()), 0);

  await app.press('Play');
  await app.passes(20);
  const rewards = app.figure('Rewards');
  const tip = rewards.locator('.chart-tip');
  for (const x of [72, 71, 70]) await rewards.locator('.plot').hover({ position: { x, y: 60 } });
  await expect(tip).toContainText(/Step \d+.*solver : [\d.]+/);
  await page.mouse.move(0, 0);
  await expect(tip).toBeHidden();
  await rewards.getByRole('application').focus();
  await page.keyboard.press('ArrowRight');
  await expect(tip).toContainText(/Step \d+.*solver : [\d.]+/);
  await app.press('Pause');
});

test('the model can be asked as a person would, and a bad question is explained', async ({ app, page }) => {
  await app.open();
  await app.takeSteps(1);
  const ask = page.getByRole('region', { name: 'Ask the model' });
  for (const [typed, problem] of [
    ['1 + 2 + 8', '1+2+8'],
    ['7+3+9=', '7+3+9'],
  ] as const) {
    await app.set('Your problem', typed);
    await expect(ask.locator('.reply')).toContainText([
      `Base model, asked ${problem}`,
      `Solver at step 1, asked ${problem}`,
    ]);
    await expect(ask.locator('.reply').first()).toContainText(/=\d\. \d (right|wrong)$/);
  }
  await app.set('Your problem', '12 + <b>x</b>');
  await expect(ask).toContainText('"12 + <b>x</b>" is not a sum');
});

test(
  'the status line names an empty filtered set, and a challenger that repeats itself',
  SLOW,
  async ({ app }) => {
    await app.open(`${SMALL}&recipe=r-zero&task=clock-free&vote.minLead=64&steps=2`);
    await app.finish();
    await expect(app.status).toContainText('No signal');
    await expect(app.page.getByText(/The solver does not train on this one/)).toBeVisible();

    const unpenalised = 'challenger.repetition=0&challenger.kl=0&challenger.lr=0.003&solver.frozen=true';
    await app.open(`${SMALL}&problems=24&groupSize=8&${unpenalised}&steps=160&eval.every=1000`);
    await app.finish();
    await expect(app.status).toContainText('The challenger is repeating itself');
  },
);

test('the status line names wrong consensus and falling entropy', async ({ app }) => {
  const run = await readRunFile('run', await twentySteps());
  // Real runs take hundreds of steps to go this wrong, so the symptoms are written into a short one.
  const showing = (symptom: (step: number) => Metrics) =>
    writeRunFile({
      ...run,
      history: run.history.map((record) => ({
        ...record,
        metrics: { ...record.metrics, 'eval/greedy': 0.4, 'solver/no_signal': 0.5, ...symptom(record.step) },
      })),
    });
  await app.open();
  await app.openFile(
    'a.sparring',
    showing(() => ({ 'solver/agreement': 0.9, 'solver/label_accuracy': 0.35 })),
  );
  await expect(app.status).toContainText(/Wrong consensus: 90%.*only 35%/);
  await app.openFile(
    'b.sparring',
    showing((step) => ({ 'solver/entropy': step > 10 ? 0.02 : 0.4 })),
  );
  await expect(app.status).toContainText('Entropy is falling, from 0.40 to 0.02');
});
