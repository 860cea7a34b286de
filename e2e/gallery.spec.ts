import { readFileSync } from 'node:fs';
import { AxeBuilder } from '@axe-core/playwright';
import type { Locator } from '@playwright/test';
import { readResult } from '../scripts/results/files.ts';
import { recipeNamed } from '../src/recipes/index.ts';
import type { Settings } from '../src/run/schedule.ts';
import { RECIPES } from '../src/testing/all-recipes.ts';
import type { Playground } from './support/playground.ts';
import { ROOT } from './support/site.ts';
import { expect, SLOW, test } from './support/test.ts';

const section = ({ page }: Playground, name: string): Locator => page.getByRole('region', { name });
const names = (app: Playground): Locator => section(app, 'A map of all').locator('.method-name');
const nameOf = (app: Playground, title: string): Locator =>
  names(app).filter({ has: app.page.getByText(title, { exact: true }) });

async function openGallery(app: Playground): Promise<void> {
  await app.open();
  await app.tab('Methods');
  await expect(names(app)).toHaveCount(RECIPES.length);
}

async function openCard(app: Playground, title: string): Promise<Locator> {
  await nameOf(app, title).click();
  return app.page.getByRole('dialog', { name: title, exact: true });
}

/** From now on a new worker trains nothing, and only notes what it was asked to. Gives the first seed's two runs. */
async function overhearWorkers({ page }: Playground): Promise<() => Promise<Settings[]>> {
  const asked = await page.evaluateHandle(() => {
    const all: Settings[] = [];
    Object.defineProperty(navigator, 'hardwareConcurrency', { value: 2 });
    class Listener extends EventTarget {
      postMessage({ path, argumentList }) {
        if (path?.[0] === 'trace') all.push(argumentList[0].value.experiment.settings);
      }
      terminate() {}
    }
    Object.assign(window, { Worker: Listener });
    return all;
  });
  return async () => {
    await page.waitForFunction((all) => all.length >= 2, asked);
    return asked.evaluate((all) => all.splice(0));
  };
}

test('every recipe takes a step in the page', SLOW, async ({ app, page }) => {
  test.slow();
  await app.open();
  // Step 0 measures the base, alike for all the recipes on a task but those with an evaluation of their own.
  const measured = new Set<string>();
  for (const { id, trial, evaluate, settings } of RECIPES) {
    const evaluation = evaluate || !measured.has(trial.task) ? '' : '&eval.every=0';
    measured.add(trial.task);
    const inner = 'inner.steps' in settings ? '&inner.steps=2' : '';
    await test.step(id, async () => {
      await page.evaluate((hash) => {
        location.hash = hash;
      }, `#v=1&recipe=${id}&task=${trial.task}&problems=4&eval.sampledEvery=0${evaluation}${inner}`);
      await expect(page.getByRole('combobox', { name: 'Method' })).toHaveValue(id);
      await app.restsAt(0);
      await app.takeSteps(1);
      await expect(app.alert).toHaveCount(0);
    });
  }
});

test("every card's button starts the control that the card names", SLOW, async ({ app, page }) => {
  await openGallery(app);
  const started = await overhearWorkers(app);
  for (const { id, title, claim } of RECIPES) {
    await test.step(id, async () => {
      const { control, situation, sentence, because, seen = '' } = claim;
      const card = await openCard(app, title);
      const text = await card.textContent();
      for (const said of [sentence, because, seen, `against ${control.title} on`])
        expect(text).toContain(said);
      await card.getByRole('button', { name: 'Run the comparison' }).click();

      const [method, other] = await started();
      expect(method).toMatchObject({ ...situation, recipe: id });
      const untrained = { steps: 0, tokens: 0 };
      const shared = { recipe: id, task: situation.task, tokens: situation.tokens };
      expect(other).toMatchObject({ ...shared, ...(control.settings ?? untrained) });
      expect(other).not.toEqual(method);
      expect(other.seed).toBe(method.seed);
      await expect(page.getByRole('heading', { name: `${title} against ${control.title}` })).toBeFocused();
      // What runs is what the card's curve was measured by.
      expect(new URL(page.url()).hash).toBe(readResult(id)?.link);
      await page.goBack();
    });
  }
});

test('the gallery counts its verdicts, and says how many would pass by chance', async ({ app }) => {
  await openGallery(app);
  const marks = await names(app).allTextContents();
  const [reproduced, unclear, reversed] = [', reproduced', ', not reproduced', ', reversed'].map(
    (verdict) => marks.filter((mark) => mark.endsWith(verdict)).length,
  );
  // A card says what was seen just when its claim failed.
  expect(reproduced).toBe(RECIPES.filter(({ claim }) => !claim.seen).length);
  const tally = section(app, 'How many claims hold?');
  await expect(tally).toContainText(
    `Of ${RECIPES.length} claims tested, ${reproduced} reproduced, ${unclear} not reproduced and ${reversed} reversed.`,
  );
  // One side of a 95% interval.
  await expect(tally).toContainText(
    `about ${(0.025 * RECIPES.length).toFixed(1)} would pass by chance alone`,
  );
  await tally.getByText('All results as a table').click();
  await expect(tally.getByRole('rowheader')).toHaveCount(RECIPES.length);
});

test('by keyboard, a search leads to a card, its source, a neighbour and a run', async ({
  app,
  page,
  site,
}) => {
  const { title, paper, departures, phases } = recipeNamed('dr-grpo');
  await app.open();
  expect(site.requests.filter((file) => file.includes('gallery'))).toEqual([]);
  await app.tab('Methods');
  await expect(section(app, 'Start with these').getByRole('figure')).toHaveCount(8);

  const search = page.getByRole('searchbox', { name: 'Search the methods' });
  await search.fill('<b>zzyzx');
  await expect(section(app, 'A map of all')).toContainText('methods matches “<b>zzyzx”');
  await search.fill('drgrpo');
  await expect(names(app)).toHaveCount(1);
  await page.keyboard.press('Tab');
  await page.keyboard.press('ArrowRight');
  await expect(section(app, 'A verifier').getByRole('button')).toContainText(title);

  await names(app).press('Enter');
  const card = page.getByRole('dialog', { name: title });
  await expect(card.getByRole('list', { name: 'Its parts' })).toContainText(phases.update);
  await expect(card.getByRole('link', { name: paper.title })).toHaveAttribute('href', paper.url);
  await expect(card).toContainText(/Held-out accuracy: [\d.]+% against [\d.]+%/);
  await card.getByText('Where this departs').press('Enter');
  await expect(card.getByText(departures[0], { exact: true })).toBeVisible();
  expect(site.requests.filter((file) => /sources|code-mirror|recipes\/dr-grpo/.test(file))).toEqual([]);

  await card.getByText('Its source').press('Enter');
  const code = card.getByRole('textbox', { name: /^The source of/ });
  const firstLine = (file: string) => readFileSync(`${ROOT}src/recipes/${file}`, 'utf8').split('\n')[0];
  await expect(code).toContainText(firstLine('objective/dr-grpo.ts'));
  await card.getByLabel('File').selectOption('src/recipes/shared/hyperparameters.ts');
  await expect(code).toContainText(firstLine('shared/hyperparameters.ts'));
  await page.keyboard.press('Escape');
  await expect(names(app)).toBeFocused();

  await page.keyboard.press('Enter');
  await app.button('Set it beside another').press('Enter');
  const both = section(app, 'Side by side');
  await expect(both.getByRole('combobox', { name: 'beside' })).toBeFocused();
  await expect(both.getByRole('status')).toContainText('They differ in 1 of 4 parts');
  await expect(both.getByRole('row', { name: 'Advantage centred grpo' })).toBeVisible();

  await both.getByRole('button', { name: title, exact: true }).press('Enter');
  await app.button('Watch it alone').press('Enter');
  await expect(page).toHaveURL(/recipe=dr-grpo/);
  await expect(app.button('Pause')).toBeFocused();
  await app.passes(0);
});

test('two methods run against each other, if a task suits both', async ({ app }) => {
  await openGallery(app);
  const both = section(app, 'Side by side');
  await both.getByRole('combobox', { name: 'Set' }).selectOption('ttrl');
  await both.getByRole('combobox', { name: 'beside' }).selectOption('spiral');
  await expect(both).toContainText('No task suits both');
  await both.getByRole('combobox', { name: 'beside' }).selectOption('maxrl');
  await both.getByRole('combobox', { name: 'On', exact: true }).selectOption('sort');
  const started = await overhearWorkers(app);
  await app.press('Run one against the other');
  const [a, b] = await started();
  expect([a.recipe, a.task, b.recipe, b.task]).toEqual(['ttrl', 'sort', 'maxrl', 'sort']);
  expect(b.tokens).toBe(a.tokens);
});

test('a card says so if its method or its source cannot be fetched', async ({ app, site }) => {
  await openGallery(app);
  site.tamper = (file, response) =>
    /^assets\/(recipes|sources)\//.test(file) && !!response.writeHead(404).end();
  const card = await openCard(app, 'RLOO');
  await card.getByRole('button', { name: 'Run the comparison' }).click();
  await expect(card.getByRole('alert')).toContainText('Cannot load the script of the method rloo');
  await card.getByText('Its source').click();
  await expect(card).toContainText('Cannot load src/recipes/objective/rloo.ts');
});

test('the gallery and a card fit a phone, and axe finds no serious fault', SLOW, async ({ app, page }) => {
  async function expectSound(selector: string): Promise<void> {
    for (const colorScheme of ['light', 'dark'] as const) {
      await page.emulateMedia({ colorScheme });
      const { violations } = await new AxeBuilder({ page })
        .include(selector)
        // The rows are all alike, and checking each is slow.
        .exclude('.data tr:nth-child(n + 4)')
        .options({ resultTypes: ['violations'] })
        .setLegacyMode()
        .analyze();
      expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual([]);
    }
  }

  await page.setViewportSize({ width: 360, height: 740 });
  await openGallery(app);
  await page.getByText('All results as a table').click();
  await app.press('Self-play and R-Zero');
  await expect(page.getByRole('table', { name: 'Settings' })).toBeVisible();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await expectSound('.gallery');

  const card = await openCard(app, 'Dr. GRPO');
  for (const fold of await card.locator('summary').all()) await fold.click();
  await expect(card.getByRole('textbox')).toBeVisible();
  expect(await card.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
  await expectSound('.method-card');
});
