import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { SPARRING } from '../src/testing/command.ts';
import type { StepDetail } from '../src/ui/embed/types.ts';
import { Article } from './support/article.ts';
import { SMALL } from './support/playground.ts';
import { ROOT, serveSite } from './support/site.ts';
import { test as base, built, expect } from './support/test.ts';

const test = base.extend<{ article: Article }>({
  async article({ app: { page, site } }, provide) {
    const host = await serveSite({ isolated: false });
    await provide(new Article(page, host, `${site.url}embed.js`));
    await host.close();
  },
});
// A folder of a plain static host: no CORS, and no isolation.
test.use({ hosting: { path: '/course/sparring/', isolated: false } });

const LIGHT = `${SMALL}&eval.every=0&view.backend=wasm`;
const BARE = `${LIGHT}&view.panels=status`;
const OFTEN = { intervals: [50] };

const untimed = (steps: StepDetail[]): StepDetail[] =>
  steps.map((line) => ({
    ...line,
    metrics: Object.fromEntries(Object.entries(line.metrics).filter(([name]) => !name.startsWith('time/'))),
  }));

async function cliSteps(link: string): Promise<StepDetail[]> {
  const { stdout } = await promisify(execFile)(process.execPath, [...SPARRING, 'run', link, '--json'], {
    cwd: ROOT,
  });
  const lines = stdout.trim().split('\n');
  return untimed(lines.map((line) => JSON.parse(line)));
}

async function reaches(article: Article, id: string, count: number): Promise<void> {
  await expect.poll(async () => (await article.steps(id)).length, OFTEN).toBeGreaterThanOrEqual(count);
}

test("two elements wait to be seen, obey early calls, and each send the command line's steps", async ({
  article,
  page,
  site,
}) => {
  const first = `${SMALL}&steps=6&view.backend=wasm&view.panels=`;
  const expected = Promise.all([
    cliSteps(first),
    cliSteps(`${BARE}&recipe=grpo&seed=2&steps=3&solver.kl=0.5`),
  ]);
  await article.open(`<p style="height: 200vh"></p>
    <sparring-run id="a" link="https://elsewhere.invalid/sparring/${first}"></sparring-run>
    <sparring-run id="b" title="GRPO"></sparring-run>
    <script>b.link = '${BARE.slice(1)}'</script>`);
  const [a, b] = [await article.run('a'), await article.run('b')];
  const calls = Promise.all([
    a.evaluate((run) => run.play()),
    b.evaluate((run) =>
      Promise.all([
        run.set({ steps: 3, 'solver.kl': 0.5, seed: 2, recipe: 'grpo' }),
        run.set('problems', 6),
        run.set({ groupSize: '4', 'eval.every': 0, 'eval.sampledEvery': 0 }),
        run.play(),
      ]),
    ),
  ]);
  await page.waitForTimeout(300);
  expect(site.requests).toEqual(['embed.js']);
  expect(built('embed.js').length).toBeLessThan(5000);
  expect((await article.element('a').boundingBox())?.height).toBeGreaterThan(400);

  await page.keyboard.press('End');
  await calls;
  await reaches(article, 'a', 7);
  await reaches(article, 'b', 4);
  expect([untimed(await article.steps('a')), untimed(await article.steps('b'))]).toEqual(await expected);
  await expect(article.element('a').locator('iframe')).toHaveAttribute('title', /^Sparring/);
  await expect(article.element('b').locator('iframe')).toHaveAttribute('title', 'GRPO');
});

test('it pauses, refuses bad settings whole, and repeats no step after a recovery', async ({
  app,
  article,
}) => {
  await article.open(`<sparring-run id="a" link="${BARE}&steps=9999&view.autoplay=1"></sparring-run>`);
  const a = await article.run('a');
  await reaches(article, 'a', 3);
  await app.worker().evaluate(() => close());
  await expect(article.frame('a').getByText(/went on from its checkpoint/)).toBeVisible();
  await reaches(article, 'a', (await article.steps('a')).length + 2);
  await a.evaluate((run) => run.pause());
  const last = (await article.steps('a')).length - 1;

  await expect(a.evaluate((run) => run.set('nonsense', 1))).rejects.toThrow(/nonsense.* is not a setting of/);
  await expect(a.evaluate((run) => run.set({ seed: 5, 'solver.lr': -1 }))).rejects.toThrow(
    /solver\.lr: must/,
  );
  await expect(a.evaluate((run) => run.set('seed', null as never))).rejects.toThrow('seed: must be text');
  await expect(a.evaluate((run) => run.set('own.reward', 'const reward = () => 1;'))).rejects.toThrow(
    'read its code before it runs',
  );
  await a.evaluate((run, steps) => run.set({ steps, 'solver.kl': 0.5 }), last + 2);
  expect(await article.steps('a')).toHaveLength(last + 1);

  const edits = `at.${last + 1}.steps=${last + 2}&at.${last + 1}.solver.kl=0.5`;
  const expected = cliSteps(`${BARE}&steps=9999&${edits}`);
  await a.evaluate((run) => run.play());
  await reaches(article, 'a', last + 3);
  expect(untimed(await article.steps('a'))).toEqual(await expected);
});

test('as a module, it follows its link and its height, and reports a bad link', async ({
  article,
  page,
  site,
}) => {
  site.tamper = (_file, response) => !response.setHeader('Access-Control-Allow-Origin', '*');
  await article.open('<sparring-run id="a" link="#v=1&seed=x"></sparring-run>', 'module');
  const [a, element] = [await article.run('a'), article.element('a')];
  await expect(a.evaluate((run) => run.play())).rejects.toThrow('seed: must');
  await expect(element.getByRole('alert')).toContainText('seed: must');
  expect(await article.errors('a')).toEqual([expect.stringContaining('seed: must')]);
  const entries = await page.evaluate(() => history.length);

  async function fittedHeight(): Promise<number> {
    const root = article.frame('a').locator('html');
    const gap = (): Promise<number> => root.evaluate((html) => Math.abs(innerHeight - html.scrollHeight));
    const slack = (): Promise<number> =>
      root.evaluate(() => Math.abs(innerHeight - document.body.offsetHeight));
    await expect.poll(async () => (await gap()) + (await slack()), OFTEN).toBeLessThanOrEqual(1);
    return (await element.boundingBox())?.height ?? 0;
  }
  await a.evaluate((run, link) => (run.link = link), LIGHT);
  await reaches(article, 'a', 1);
  const wide = await fittedHeight();
  await page.setViewportSize({ width: 390, height: 800 });
  await expect.poll(fittedHeight, OFTEN).toBeGreaterThan(wide + 200);
  await page.setViewportSize({ width: 1440, height: 900 });
  await expect.poll(fittedHeight, OFTEN).toBeLessThan(wide + 50);
  expect((await article.steps('a')).map(({ step }) => step)).toEqual([0]);
  expect(await page.evaluate(() => history.length)).toBe(entries);
});

test('code waits for consent, failures are reported, and strangers are ignored', async ({
  article,
  page,
}) => {
  await article.open(`<sparring-run id="a" link="${BARE}"></sparring-run><iframe></iframe>`);
  const a = await article.run('a');
  await a.evaluate((run) => run.set('own.reward', 'function reward() { throw new Error("it ran"); }'));
  await a.evaluate((run) => run.play());
  const agree = article.frame('a').getByRole('button', { name: 'Run this code' });
  await expect(agree).toBeVisible();
  expect(await article.errors('a')).toEqual([]);

  // If this hello were believed, the element would hang up on its own frame and hear no more.
  await page
    .locator('body > iframe')
    .contentFrame()
    .locator('html')
    .evaluate(() => parent.postMessage('sparring-run hello', '*'));
  await agree.click();
  await expect.poll(() => article.errors('a'), OFTEN).toEqual([expect.stringContaining('it ran')]);
});

test('a frame answers only its parent, at the origin in its name', async ({ article, page, site }) => {
  await article.open(`<iframe name="sparring-run http://127.0.0.1:1" src="${site.url}"></iframe>
    <iframe></iframe>
    <script>
      const frame = Object.assign(document.createElement('iframe'), { name: 'sparring-run ' + origin });
      document.body.append(Object.assign(frame, { src: '${site.url}' }));
    </script>`);
  const greet = (index: number): void =>
    parent[index]?.postMessage({ link: '#v=1' }, '*', [new MessageChannel().port2]);
  const frames = page.locator('iframe');
  await page.evaluate(greet, 0);
  await frames
    .nth(1)
    .contentFrame()
    .locator('html')
    .evaluate(`(${String(greet)})(2)`);
  await page.waitForTimeout(500);
  const root = (index: number) => frames.nth(index).contentFrame().locator('#root');
  for (const index of [0, 2]) expect(await root(index).innerHTML()).toBe('');
  await page.evaluate(greet, 2);
  await expect(root(2)).not.toBeEmpty();
});

test("the host hears nothing of the reader's saved run", async ({ app, article }) => {
  await app.open(`${BARE}&seed=77&steps=2&view.autoplay=1`);
  await app.restsAt(2);
  await article.open(`<sparring-run id="a" link="${LIGHT}&view.panels=more"></sparring-run>`);
  await reaches(article, 'a', 1);
  const frame = article.frame('a');
  await frame.getByRole('tab', { name: 'Runs' }).click();
  await frame.getByRole('button', { name: 'Resume' }).click();
  await expect(frame.getByTestId('step')).toContainText('step 2 of 2');
  await expect((await article.run('a')).evaluate((run) => run.play())).rejects.toThrow('a run of their own');
  expect(await article.steps('a')).toHaveLength(1);
});
