import { AxeBuilder } from '@axe-core/playwright';
import type { Page } from '@playwright/test';
import Papa from 'papaparse';
import { performPlan } from '../src/cli/lab-files.ts';
import { range } from '../src/graph/arrays.ts';
import { replay } from '../src/labs/replay.ts';
import { handInBytes, SMALL_LAB, smallNotebook } from '../src/testing/labs.ts';
import { choose, explain, handIn, predict } from './support/student.ts';
import { expect, SLOW, test } from './support/test.ts';

async function expectAccessible(page: Page): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).exclude('.lab-run').analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`)).toEqual([]);
}

test('a student works the first lab by hand, reloads, and hands in numbers that replay', async ({
  app,
  page,
  site,
}) => {
  await app.open();
  expect(site.requests.filter((file) => /lab|(?<!model-)shelf|classroom/.test(file))).toEqual([]);
  await page.getByRole('link', { name: 'Labs' }).click();
  await page.getByRole('link', { name: 'One step of GRPO, by hand' }).click();
  await expect(app.button('Run: One step')).toBeHidden();
  await predict(app, 'A little likelier');
  await app.press('Run: One step');

  // The marks come from the text on the page alone, as a student's would.
  const table = page.locator('.group-table');
  const digits = (await table.locator('p code').innerText()).split('+').map(Number);
  await expect(page.getByRole('region', { name: "The solver's attempts" })).toHaveCount(0);
  const sum = digits.reduce((a, b) => a + b) % 10;
  const right = new RegExp(`^${digits.map((digit) => `\\+${digit}=\\d`).join('')}(?<=${sum})\\.$`);
  const rewards = (await table.locator('tbody code').allTextContents()).map((text) =>
    Number(right.test(text)),
  );
  const reward = (index: number) => page.getByLabel(`Reward of attempt ${index + 1}`);
  for (const [index, value] of rewards.entries())
    await reward(index).fill(String(index === 0 ? 1 - value : value));
  await app.press('Check');
  await expect(page.getByText('Not yet: 1 to mend.')).toBeVisible();
  await page.reload();
  await reward(0).fill(String(rewards[0]));
  await app.press('Check');

  const mean = rewards.reduce((a, b) => a + b) / 8;
  const deviation = Math.sqrt(rewards.reduce((total, value) => total + (value - mean) ** 2, 0) / 7);
  await page.getByLabel('Mean reward').fill(mean.toFixed(2));
  await page.getByLabel('Deviation').fill(deviation.toFixed(2));
  for (const value of new Set(rewards))
    await page
      .getByLabel(`Advantage of a reward of ${value}`)
      .fill(((value - mean) / (deviation || 1)).toFixed(2));
  await app.press('Check');
  await expect(page.getByRole('heading', { name: /een in your run/ })).toHaveCount(2);
  await expect(page.getByRole('region', { name: "The solver's attempts" })).toBeVisible();
  await explain(app, 'Nothing, from either.');
  await expectAccessible(page);

  const { name, seed, labs } = await handIn(app, 'Zoë');
  expect([name, labs[0].work.sheets.rewards.tries, labs[0].work.answers.equal.text]).toEqual([
    'Zoë',
    2,
    'Nothing, from either.',
  ]);
  expect(await replay(labs[0], seed, performPlan)).toEqual({
    verdict: 'confirmed',
    detail: 'Runs replayed: 1.',
  });
});

test('a machine that cannot train is offered a recording, which the hand-in owns up to', async ({
  app,
  page,
  site,
}) => {
  site.tamper = (file, response) => file.endsWith('.wasm') && Boolean(response.writeHead(404).end());
  await page.goto(`${site.url}#view.lab=challenger`);
  await predict(app, 'The one with the trained challenger');
  await app.press('use a recording');
  await expect(page.getByRole('heading', { name: 'Seen in the recording' })).toHaveCount(2);
  await expect(page.getByText('Frozen challenger (recording)').first()).toBeVisible();
  await page.getByRole('link', { name: 'All labs' }).click();
  await expectAccessible(page);
  const { runs } = (await handIn(app, 'Ada')).labs[0].work;
  expect([runs.trained.recorded, runs.frozen.recorded]).toEqual([true, true]);
});

test(
  'an instructor’s lab opens from a file, travels in a link, and admits to a miss',
  SLOW,
  async ({ app, page, site }) => {
    await page.goto(`${site.url}#view.page=labs`);
    await choose(app, 'Open a lab file', {
      'mine.yaml': Buffer.from(SMALL_LAB.replace('take: mean', 'take: most')),
    });
    await expect(app.alert).toContainText('mine.yaml, line 18: readings.earned');
    await choose(app, 'Open a lab file', {
      'mine.yaml': Buffer.from(SMALL_LAB.replace('atLeast: 0.25', 'atLeast: 2')),
    });
    await page.getByText('Share this lab').click();
    const link = await page.getByLabel('The link').inputValue();
    await page.goto('about:blank');
    await page.goto(link);

    await predict(app, 'Fast earns more');
    await app.press('Run: Slow');
    await app.press('Check');
    await app.press('Show me');
    await expect(page.getByText('<img src=x> stays text.')).toBeVisible();
    await app.set('Solver learning rate', '0.003');
    await app.press('Run: Fast');
    await expect(page.getByRole('heading', { name: 'Not seen in your run' })).toBeVisible();
    await explain(app, 'No reward is 2.');
    expect((await handIn(app, 'Ada')).labs[0].work.runs.fast.choices).toEqual({ 'solver.lr': 0.003 });
  },
);

test(
  'a student sees the checker exploited, and repairs it in the editor',
  SLOW,
  async ({ app, page, site }) => {
    await page.goto(`${site.url}#view.lab=reward-hacking`);
    await predict(app, 'Reward rises and accuracy falls');
    await app.press('Run: Lenient checker');
    await explain(app, 'It never looks at the problem.');
    await expect(app.button('Run: Your checker')).toBeDisabled();
    await page.getByLabel('Reward code').fill('function reward({ correct }) { return correct; }');
    await app.press('Train on this reward');
    await app.press('Run: Your checker');
    await explain(app, 'No.');
    const { seed, labs } = await handIn(app, 'Ada');
    expect(labs[0].work.runs.repaired.choices['own.reward']).toContain('return correct');
    expect((await replay(labs[0], seed, performPlan)).detail).toBe('Runs replayed: 2.');
  },
);

test(
  'an instructor pools 60 hand-ins, is told of the bad files, and catches a doctored one',
  SLOW,
  async ({ app, page, site }) => {
    const files: Record<string, Buffer> = {};
    for (const index of range(60)) {
      const notebook = await smallNotebook(index);
      if (index === 6) notebook.labs[0].work.runs.slow.curves['solver/reward'][3][1] += 0.125;
      if (index === 8) notebook.labs[0].work.answers.why.isFinal = false;
      notebook.labs[0].source = SMALL_LAB.replace('text: Why?', 'text: Why {earned}?');
      files[`${index + 1}.json`] = handInBytes(notebook);
    }
    await page.goto(`${site.url}#view.page=classroom`);
    await choose(app, 'Add hand-ins', { 'cut.json': files['1.json'].subarray(0, 700), ...files });
    await expect(app.alert).toContainText('cut.json is not valid JSON');
    const dataTransfer = await page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], '2 again.json'));
      transfer.items.add(new File([text], 'cut.json'));
      return transfer;
    }, String(files['2.json']));
    await page.getByRole('heading', { name: 'Classroom' }).dispatchEvent('drop', { dataTransfer });

    await expect(page.getByText('2 again.json is a copy of 2.json')).toBeVisible();
    await expect(page.getByLabel('Class size')).toHaveText('60 students');
    await expect(app.figure('Solver reward').locator('.student')).toHaveCount(120);
    for (const student of [1, 7]) await app.press(`Replay Student ${student}`);
    await expect(page.getByLabel('Replays')).toHaveText(
      'Confirmed: 1. Not confirmed: 1. Still to replay: 58.',
    );

    await page.reload();
    await expect(page.getByLabel('Replays')).toHaveText(
      'Confirmed: 1. Not confirmed: 1. Still to replay: 58.',
    );
    await expect(app.alert).toContainText('cut.json is not valid JSON');
    await expect(page.getByText(/^Why 0\.\d+\?$/)).toBeVisible();
    await expect(page.getByText('Answers: 59, and 1 draft')).toBeVisible();
    await expect(page.getByText('In the run slow, solver/reward at step 4')).toBeVisible();
    await expectAccessible(page);

    const { bytes } = await app.download(() => app.press('Class as CSV'));
    const rows = Papa.parse<Record<string, string>>(String(bytes), {
      header: true,
      skipEmptyLines: true,
    }).data;
    expect(rows.map(({ student }) => student)).toEqual(range(60).map((index) => `Student ${index + 1}`));
    expect([0, 1, 6].map((index) => rows[index]['small: replay'])).toEqual(['confirmed', '', 'differs']);

    await app.press('Clear');
    await app.press('Remove all files and replays');
    await expect(app.alert).toBeHidden();
    await page.reload();
    await choose(app, 'Add hand-ins', { '1.json': files['1.json'] });
    await expect(page.getByLabel('Class size')).toHaveText('1 student');
  },
);
