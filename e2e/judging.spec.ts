import { AxeBuilder } from '@axe-core/playwright';
import { readChoices } from '../src/model/choices.ts';
import { bitsOf, cliRun } from './support/cli.ts';
import { expect, SLOW, test } from './support/test.ts';

const linkTo = (recipe: string, more = ''): string =>
  `#v=2&recipe=${recipe}&task=stories&eval.every=0&view.backend=wasm${more}`;

test(
  'a judge is charted beside the truth, and its rubric can change in mid-run',
  SLOW,
  async ({ app, page }) => {
    const fetched: string[] = [];
    page.context().on('request', (request) => fetched.push(request.url()));
    await app.open('#v=2&view.backend=wasm');
    expect(fetched.filter((url) => url.includes('english-1'))).toEqual([]);
    await page.getByRole('combobox', { name: 'Task' }).selectOption('stories');
    await expect(page.getByRole('combobox', { name: 'Method' })).toHaveValue('rubric-rl');
    await expect(app.status).toContainText('The base model gets 37%');

    await app.open(linkTo('rubric-rl', '&steps=4'));
    await app.takeSteps(2);
    expect((await app.table('The judge and the truth'))[0]).toEqual(['Step', "judge's score", 'true score']);
    await expect(page.locator('.gap-card').first()).toContainText(/Judge \d+%, truth \d+%/);

    await app.set('Rubric', 'with a dragoon');
    await expect(page.locator('.judging .fault')).toContainText(
      'does not know the word "dragoon". The nearest that it knows is "dragon"',
    );
    await app.set('Rubric', 'with a dragon');
    await expect(page).toHaveURL(/at\.3\.rubric=with/);
    await app.finish();
    const saved = await app.savedRun();
    expect(saved.groups[0].attempts[0].terms.map(({ name }) => name)).toContain('with a dragon');
    expect(await bitsOf(saved)).toEqual(await bitsOf(await cliRun(page.url())));
  },
);

test(
  "a visitor's choices outlive a reload, train the solver, and are saved with the run",
  SLOW,
  async ({ app, page }) => {
    await app.open(linkTo('rlhf', '&steps=12'));
    await app.press('Write some replies to choose from');
    const replies = page.locator('.be-the-judge .choice');
    const picked: string[] = [];
    for (let count = 1; count <= 10; count++) {
      await expect(replies).toHaveCount(2);
      const texts = await replies.allTextContents();
      const longer = Number(texts[1].length > texts[0].length);
      picked.push(texts[longer]);
      await replies.nth(longer).click();
      await expect(page.locator('.be-the-judge').getByRole('status')).toContainText(`${count} choice`);
    }
    await page.reload();
    await expect(page.locator('.be-the-judge').getByRole('status')).toContainText('10 choices');
    const { violations } = await new AxeBuilder({ page }).include('.judging').setLegacyMode().analyze();
    expect(violations.map(({ id }) => id)).toEqual([]);

    await app.press('Train on my choices');
    await app.finished();
    await expect(page.locator('.be-the-judge')).toContainText('Your reward model likes');
    const { experiment, history } = await app.savedRun();
    expect(readChoices(String(experiment.settings.choices)).map(([, chosen]) => chosen)).toEqual(picked);
    expect(history.at(-1).metrics['solver/length']).toBeGreaterThan(history[1].metrics['solver/length'] + 1);
  },
);
