/** Reloads at every stage of every shipped lab. Each run is begun for real, and the long ones end on a recording. */
import type { Locator } from '@playwright/test';
import { shippedLabs } from '../src/cli/lab-files.ts';
import type { Lab } from '../src/labs/lab.ts';
import { type PartOf, partsOf } from '../src/labs/lab-schema.ts';
import { experimentOf } from '../src/labs/plan.ts';
import { progressOf } from '../src/labs/work.ts';
import type { Playground } from './support/playground.ts';
import { handIn } from './support/student.ts';
import { expect, SLOW, test } from './support/test.ts';

// A lab loads every recipe, at each of its dozen reloads.
test.use({ hosting: { lasting: true } });

/** All that the lesson says, and all that is typed or ticked in it. The editor's table of samples comes in its own time. */
const shown = (lesson: Locator): Promise<string[]> =>
  lesson.evaluate((all) => [
    ...[
      ...all.querySelectorAll('h3, .lesson-text, .written, .run-card, .settled, .cm-line, .group-table'),
    ].map(({ textContent }) => textContent),
    ...[...all.querySelectorAll<HTMLInputElement>('input, textarea')].map((field) =>
      field.type === 'radio' ? `${field.checked} ${field.matches(':disabled')}` : field.value,
    ),
  ]);

async function expectSameAfterReload({ page }: Playground): Promise<void> {
  const lesson = page.locator('.lesson');
  const before = await shown(lesson);
  await page.reload();
  await expect.poll(() => shown(lesson), { intervals: [100] }).toEqual(before);
}

async function makeRuns(app: Playground, lab: Lab, { runs }: PartOf<'run'>, part: Locator): Promise<void> {
  const { label, solution } = lab.runs[runs[0]];
  const run = part.getByRole('button', { name: `Run: ${label}` });
  if ('own.reward' in solution) {
    const edit = app.button(`Edit: ${label}`);
    if (await edit.isVisible()) await edit.click();
    await part.getByLabel('Reward code').fill('function reward({ correct }) { return correct; }');
    await expectSameAfterReload(app);
    await app.press('Train on this reward');
    await expect(run).toBeEnabled();
    await expectSameAfterReload(app);
  }
  await run.click();
  if (experimentOf(lab, runs[0], 1, solution).settings.steps === 1) return expect(part).toContainText('done');

  await expect(part).toContainText(/step [1-9]/);
  await app.press(`Pause: ${label}`);
  await expect(app.page.getByTestId('saved')).toHaveText('saved');
  await expectSameAfterReload(app);
  await app.press('use a recording');
  await expect(app.button('use a recording').and(part.locator('*'))).toHaveCount(0);
}

for (const lab of shippedLabs()) {
  test(`nothing in the lab ${lab.id} is lost by a reload`, SLOW, async ({ app, page, site }) => {
    await page.goto(`${site.url}#view.lab=${lab.id}`);
    for (const [index, part] of lab.parts.entries()) {
      const section = page.locator('section.part').nth(index);
      await expect(section).toBeVisible();
      if (part.kind === 'read' || part.kind === 'look') continue;
      if (part.kind === 'run') await makeRuns(app, lab, part, section);
      else if (part.kind === 'predict') {
        await section.getByRole('radio').last().check();
        await expectSameAfterReload(app);
        await app.press('Commit to it');
      } else if (part.kind === 'explain') {
        await section.getByLabel('Your answer').fill(`About ${part.id}.`);
        await expectSameAfterReload(app);
        await app.press('That is my answer');
      } else {
        await section.getByRole('textbox').first().fill('12');
        await app.press('Check');
        await expectSameAfterReload(app);
        await app.press('Show me');
      }
      // The next reload also covers what was just committed to, since it compares the whole lesson.
    }
    await page.getByLabel('Your name').fill('Ada');
    await expectSameAfterReload(app);

    const [{ work }] = (await handIn(app, 'Ada')).labs;
    const { done, all } = progressOf(lab, work);
    expect(done).toBe(all);
    for (const { id } of partsOf(lab, 'explain')) expect(work.answers[id].text).toBe(`About ${id}.`);
    for (const { id, options } of partsOf(lab, 'predict'))
      expect(work.predictions[id]).toBe(options.length - 1);
  });
}
