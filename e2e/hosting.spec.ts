import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { RECIPE_IDS } from '../src/recipes/index.ts';
import { FROM_SOURCE } from '../src/testing/command.ts';
import { bitsOf, cliRun, TWENTY, twentySteps } from './support/cli.ts';
import { FAULTS, type Responder } from './support/faults.ts';
import { type Playground, SMALL } from './support/playground.ts';
import { DIST, ROOT, type Site, serveSite } from './support/site.ts';
import { built, expect, SLOW, test } from './support/test.ts';

const compressed = (files: readonly string[]): number =>
  [...new Set(files)].reduce(
    (total, file) => total + (existsSync(join(DIST, file)) ? gzipSync(built(file)).length : 0),
    0,
  );

/** In bytes. `docs/performance.md` says where these come from. */
const FIRST_LOAD = { raw: 2_564_803, compressed: 1_280_958 };

test('the first page load stays within its budget', SLOW, async ({ app, page, site }, info) => {
  await app.open('');
  await expect(app.status).toContainText('Press Play');
  await page.waitForLoadState('networkidle');
  const files = [...new Set(site.requests)];
  expect(files.join()).toMatch(/run\.worker.*model\.onnx/);
  const raw = files.reduce((total, file) => total + built(file).length, 0);
  info.annotations.push({ type: 'bytes', description: `${raw}, or ${compressed(files)} compressed` });
  expect(raw).toBeLessThanOrEqual(FIRST_LOAD.raw);
  expect(compressed(files)).toBeLessThanOrEqual(FIRST_LOAD.compressed);
});

test.describe('under a sub-path, with a service worker', SLOW, () => {
  test.use({ hosting: { path: '/lab/' }, serviceWorkers: 'allow' });

  test('one visit downloads no runtime, stays within budget, and then it trains offline', async ({
    app,
    page,
    site,
  }, info) => {
    await app.open(TWENTY);
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => undefined));
    await app.takeSteps(1);

    const gpuFiles = readdirSync(join(DIST, 'assets')).flatMap((file) =>
      /^ort.*(webgpu\.bundle|asyncify)/.test(file) ? `assets/${file}` : [],
    );
    expect(gpuFiles).toHaveLength(2);
    expect(site.requests.filter((file) => file.startsWith('assets/ort'))).toEqual([]);
    // The build that makes Safari spin and swell is not even shipped.
    expect(readdirSync(join(DIST, 'assets')).join()).not.toContain('jsep');
    const withoutGpu = compressed(site.requests);
    const withGpu = compressed([...site.requests, ...gpuFiles]);
    info.annotations.push({
      type: 'compressed bytes',
      description: `${withoutGpu}, or ${withGpu} with the runtime of a hub model on a GPU`,
    });
    expect(withoutGpu).toBeLessThan(2.5e6);
    expect(withGpu).toBeLessThan(10e6);

    await site.close();
    await (await page.context().newCDPSession(page)).send('Network.clearBrowserCache');
    await page.reload();
    await app.restsAt(1);
    await app.finish();
    expect(await bitsOf(await app.savedRun())).toEqual(await bitsOf(await twentySteps()));
  });

  test('a new release waits, and never replaces the page in mid-run', async ({ app, page, site }) => {
    await app.open(`${SMALL}&steps=100000`);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await app.press('Play');
    let loads = 0;
    page.on('load', () => loads++);
    site.tamper = (file, response) =>
      file === 'sw.js' &&
      !!response.setHeader('Content-Type', 'text/javascript').end(`${String(built(file))}\n// next`);
    await page.evaluate(async () => (await (await navigator.serviceWorker.ready).update()).scope);
    await expect(page.getByText('A new version is ready')).toBeVisible();
    await app.passes(await app.step());
    expect(await page.evaluate(async () => (await navigator.serviceWorker.ready).waiting?.state)).toBe(
      'installed',
    );
    expect(loads).toBe(0);
  });
});

test.describe('recipes, with a service worker', () => {
  test.use({ serviceWorkers: 'allow' });

  const recipesIn = ({ requests }: Site): string[] => [
    ...new Set(requests.flatMap((file) => /^assets\/recipes\/([^.]+)\./.exec(file)?.[1] ?? [])),
  ];

  async function openAndKeep(app: Playground, fragment: string, recipe: string): Promise<void> {
    // The other recipes are fetched half a minute after opening, which a busy machine could reach.
    await app.page.addInitScript(() => {
      const native = window.setTimeout;
      const held: (() => void)[] = [];
      Object.assign(window, {
        settle: () => held.splice(0).map((job) => job()),
        setTimeout: (job: (...given: unknown[]) => void, ms: number, ...given: unknown[]) =>
          ms === 30_000 && given.length > 0 ? -held.push(() => job(...given)) : native(job, ms, ...given),
      });
    });
    await app.open(fragment);
    await app.page.waitForFunction(() => navigator.serviceWorker.controller);
    await expectKept(app, recipe);
  }

  async function expectKept({ page }: Playground, recipe = ''): Promise<void> {
    const scripts: string[] = JSON.parse(String(built('lazy.json')));
    const kept = () =>
      page.evaluate(async () =>
        (await (await caches.open('sparring-optional')).keys()).map(({ url }) =>
          new URL(url).pathname.slice(1),
        ),
      );
    const wanted = scripts.filter((file) => file.startsWith(recipe && `assets/recipes/${recipe}.`));
    expect(wanted).not.toEqual([]);
    await expect.poll(kept, { timeout: 60_000 }).toEqual(expect.arrayContaining(wanted));
  }

  async function goOffline({ page, site }: Playground): Promise<void> {
    await site.close();
    await (await page.context().newCDPSession(page)).send('Network.clearBrowserCache');
    await page.reload();
  }

  test('a visit fetches one recipe, the gallery none, and a choice the one chosen', async ({
    app,
    page,
    site,
  }) => {
    await openAndKeep(app, SMALL, 'self-play');
    await app.takeSteps(1);
    expect(recipesIn(site)).toEqual(['self-play']);

    await app.tab('Methods');
    await expect(page.locator('.method-name')).toHaveCount(RECIPE_IDS.length);
    expect(recipesIn(site)).toEqual(['self-play']);

    await page.getByRole('combobox', { name: 'Method' }).selectOption('rloo');
    await app.restsAt(0);
    await app.takeSteps(1);
    expect(recipesIn(site)).toEqual(['self-play', 'rloo']);
  });

  test(
    'after one visit the open recipe trains offline, and another is refused by name',
    SLOW,
    async ({ app, page }) => {
      const link = `${SMALL}&recipe=co-rl&task=clock-free&steps=2`;
      await openAndKeep(app, link, 'co-rl');
      await goOffline(app);
      await app.ready();
      await app.takeSteps(1);

      const method = page.getByRole('combobox', { name: 'Method' });
      await method.selectOption('rloo');
      await expect(app.alert).toContainText('rloo');
      await expect(method).toHaveValue('co-rl');
      await app.finish();
      expect(await bitsOf(await app.savedRun())).toEqual(await bitsOf(await cliRun(link)));
    },
  );

  test('once the page has settled, every other recipe works offline too', SLOW, async ({ app, page }) => {
    await openAndKeep(app, SMALL, 'self-play');
    await page.evaluate('settle()');
    await expectKept(app);
    await goOffline(app);
    await page.getByRole('combobox', { name: 'Method' }).selectOption('rloo');
    await expect(page).toHaveURL(/recipe=rloo/);
    await app.ready();
    await app.takeSteps(1);
  });

  test('an open tab needs no file that a new deployment has removed', SLOW, async ({ app, page, site }) => {
    await openAndKeep(app, SMALL, 'self-play');
    await page.evaluate('settle()');
    await expectKept(app);
    site.tamper = (file, response) => file.startsWith('assets/') && !!response.writeHead(404).end();
    await (await page.context().newCDPSession(page)).send('Network.clearBrowserCache');

    const files = readdirSync(join(DIST, 'assets'), { recursive: true, encoding: 'utf8' })
      // onnxruntime's names change only when it is upgraded, and the digits never change.
      .filter((file) => file.includes('.') && !/^(ort|digits-)/.test(file))
      .map((file) => `assets/${file}`);
    const statuses = await page.evaluate(
      (all) => Promise.all(all.map(async (file) => (await fetch(file)).status)),
      files,
    );
    expect(files.filter((_, index) => statuses[index] !== 200)).toEqual([]);

    const cached = (file: string) => page.evaluate(async (url) => !!(await caches.match(url)), file);
    const [stale, neighbours] = ['assets/table-earlier.js', 'other/assets/table-earlier.js'];
    await page.evaluate(
      async (urls) => {
        for (const url of urls) await (await caches.open('sparring-optional')).put(url, new Response(''));
      },
      [stale, neighbours],
    );
    await page.reload();
    await app.takeSteps(1);
    await expect.poll(() => cached(stale)).toBe(false);
    expect(await cached(neighbours)).toBe(true);
  });
});

test.describe('without isolation headers or a service worker', SLOW, () => {
  test.use({ hosting: { isolated: false } });

  test("it trains on one thread and says so, alone and in another site's frame", async ({
    app,
    page,
    site,
  }) => {
    await app.open(`${SMALL}&steps=2`);
    await app.finish();
    await page.getByRole('button', { name: 'wasm · 1 thread' }).click();
    await expect(page.getByRole('dialog')).toContainText('not served with isolation headers');

    const host = await serveSite({ isolated: false });
    const frame = `<iframe width=900 height=700 src="${site.url + SMALL}&steps=2&view.embed=1&view.autoplay=1"></iframe>`;
    host.tamper = (_file, response) => !!response.setHeader('Content-Type', 'text/html').end(frame);
    try {
      await page.goto(host.url);
      await expect(page.frameLocator('iframe').getByLabel('Status')).toContainText('Finished');
      expect(site.requests.filter((file) => file === 'index.html')).toHaveLength(2);
    } finally {
      await host.close();
    }
  });
});

test('loading shows its progress, and Play may be pressed meanwhile', SLOW, async ({ app, page, site }) => {
  let sendTheRest = (): void => undefined;
  site.tamper = (file, response) => {
    if (!file.endsWith('model.onnx')) return false;
    const content = built(file);
    response.setHeader('Content-Length', content.length);
    // A trickle, since the page hears of progress only when bytes arrive.
    let sent = 0;
    const trickle = setInterval(() => response.write(content.subarray(sent, (sent += 2000))), 100);
    sendTheRest = () => {
      clearInterval(trickle);
      response.end(content.subarray(sent));
    };
    return true;
  };
  await page.goto(`${site.url + SMALL}&steps=2`);
  await expect(page.getByText(/Downloading the base model… [\d.]+ of [\d.]+ MB/)).toBeVisible();
  await app.press('Play');
  sendTheRest();
  await app.finished();
});

test(
  'a bad model is named and never cached, and one bad try is retried',
  SLOW,
  async ({ app, page, site }) => {
    const spoil = (fault: Responder, times = Number.POSITIVE_INFINITY): void => {
      let left = times;
      site.tamper = (file, response) => {
        if (!file.endsWith('model.onnx') || left-- <= 0) return false;
        // The worst case: the browser's own cache keeps the bad answer.
        fault(built(file), response.setHeader('Cache-Control', 'max-age=3600'));
        return true;
      };
    };
    await app.open();
    const forgetModels = () => page.evaluate(() => caches.delete('sparring-models'));
    await (await page.context().newCDPSession(page)).send('Network.clearBrowserCache');
    for (const [cause, fault] of Object.entries(FAULTS)) {
      await forgetModels();
      spoil(fault);
      await page.reload();
      await expect(app.alert).toContainText(new RegExp(`model\\.onnx.* ${cause}`));
      expect(
        await page.evaluate(async () =>
          (await (await caches.open('sparring-models')).keys()).map(({ url }) => url).join(),
        ),
      ).not.toContain('onnx');
    }
    spoil(FAULTS['is damaged'], 1);
    await page.reload();
    await app.takeSteps(1);
  },
);

test(
  '`sparring serve` sends isolation headers, and names a port that is taken',
  SLOW,
  async ({ app, page }) => {
    const server = spawn(process.execPath, [...FROM_SOURCE, 'serve', '--port', '0'], { cwd: ROOT });
    try {
      const url = String((await once(server.stdout, 'data'))[0]).trim();
      await page.goto(url + SMALL);
      await app.takeSteps(1);
      expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
      expect((await page.request.get(`${url}models/none/model.onnx`)).status()).toBe(404);

      const second = spawn(process.execPath, [...FROM_SOURCE, 'serve', '--port', new URL(url).port], {
        cwd: ROOT,
      });
      const [[message], [status]] = await Promise.all([once(second.stderr, 'data'), once(second, 'exit')]);
      expect([String(message), status]).toEqual([expect.stringMatching(/--port: \d+ is in use/), 2]);
    } finally {
      server.kill();
    }
  },
);
