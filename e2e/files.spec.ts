import { readFileSync } from 'node:fs';
import { truncate, writeFile } from 'node:fs/promises';
import { strToU8, zipSync } from 'fflate';
import { MOST_FILE_BYTES } from '../src/custom/archive.ts';
import { metricsCsv } from '../src/formats/csv.ts';
import { readRunFile, writeRunFile } from '../src/formats/run-file.ts';
import { bitsOf, cliRun, TWENTY, twentySteps } from './support/cli.ts';
import { SMALL } from './support/playground.ts';
import { expect, SLOW, test } from './support/test.ts';

test(
  'a run file passes between the CLI and the page in both directions, to the bit',
  SLOW,
  async ({ app, page }) => {
    const expected = await bitsOf(await twentySteps());
    await app.open(TWENTY);
    await app.takeSteps(10);
    expect(await bitsOf(await cliRun((await app.share('Run file')).bytes))).toEqual(expected);

    await app.open();
    const dataTransfer = await page.evaluateHandle(
      (base64) => {
        const dragged = new DataTransfer();
        dragged.items.add(
          new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], 'half.sparring'),
        );
        return dragged;
      },
      Buffer.from(await twentySteps(10)).toString('base64'),
    );
    await page.dispatchEvent('main', 'dragover', { dataTransfer });
    await expect(page.getByText('Drop a .sparring file')).toBeVisible();
    await page.dispatchEvent('main', 'drop', { dataTransfer });
    await app.restsAt(10);
    await app.finish();
    expect(await bitsOf(await app.savedRun())).toEqual(expected);
  },
);

test('the committed version 1 link and run file open, and the run goes on', async ({ app, page }) => {
  const fixture = (name: string): Buffer => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
  const file = fixture('version-1.sparring');
  const { experiment, checkpoint } = await readRunFile('fixture', file);
  await app.open(String(fixture('version-1.link')).trim());
  expect((await app.savedRun()).experiment).toEqual(experiment);

  await app.openFile('version-1.sparring', file);
  await app.restsAt(checkpoint.step);
  await expect(page.locator('.attempts tbody tr').first()).toBeVisible();
  await app.takeSteps(1);
});

test('a damaged, oversized or newer file is refused by name, and the run is kept', async ({
  app,
  page,
}, info) => {
  const good = await twentySteps();
  await app.open();
  await app.takeSteps(1);
  const newer = zipSync({ 'run.json': strToU8('{"format":"sparring-run","version":99}') });
  for (const [name, bytes, cause] of [
    ['half.sparring', good.slice(0, good.length / 2), 'is damaged or cut short'],
    [
      'flipped.sparring',
      good.map((byte, index) => (index === good.length >> 1 ? byte ^ 1 : byte)),
      'is damaged',
    ],
    ['empty.sparring', new Uint8Array(), 'is empty'],
    ['notes.txt', strToU8('hello'), 'is not a Sparring run file'],
    ['newer.sparring', newer, 'has format version 99'],
  ] as const) {
    await app.openFile(name, bytes);
    await expect(app.alert).toContainText(`${name} ${cause}`);
  }
  const huge = info.outputPath('huge.sparring');
  await writeFile(huge, '');
  await truncate(huge, MOST_FILE_BYTES + 1);
  await page.locator('input[type=file]:not([multiple])').setInputFiles(huge);
  await expect(app.alert).toContainText(/huge.sparring is \d+ MB, over the limit/);
  await app.takeSteps(1);

  const run = await readRunFile('run', good);
  await app.openFile(
    'other.sparring',
    writeRunFile({ ...run, provenance: { ...run.provenance, modelHash: 'ab' } }),
  );
  await expect(app.alert).toContainText('is not the file that this run was trained on');
  await page.goBack();
  await app.restsAt(2);
});

test('text from a file stays text, in the page and in CSV', SLOW, async ({ app, page }) => {
  const run = await readRunFile('run', await twentySteps());
  const [markup, formula] = ['<img src=x onerror=alert(1)>', '=1+2'];
  const file = writeRunFile({
    ...run,
    name: markup,
    groups: run.groups.map((group) => ({ ...group, problem: markup, skipped: markup })),
    history: run.history.map((record) => ({ ...record, metrics: { ...record.metrics, [formula]: 1 } })),
  });
  await app.open();
  await app.openFile('odd.sparring', file);
  await app.restsAt(20);
  await expect(page.getByLabel('Name of the run')).toHaveValue(markup);
  await expect(page.getByRole('region', { name: 'The arena' })).toContainText(
    `does not train on this one: ${markup}`,
  );
  await expect(page.getByRole('main').locator('img')).toHaveCount(0);
  const csv = await app.share('Metrics as CSV');
  expect(csv.name).toMatch(/^[\w-]+\.csv$/);
  expect(String(csv.bytes)).toContain(`,"'${formula}"`);
});

test('metrics export as CSV, and figures as SVG and PNG that stand alone', async ({ app, page }) => {
  await app.open(`${SMALL}&steps=3`);
  await app.finish();
  expect(String((await app.share('Metrics as CSV')).bytes)).toBe(metricsCsv((await app.savedRun()).history));

  const save = async (figure: string, format: string) => {
    await app.press(`Save ${figure}`);
    return app.download(() => page.getByRole('menuitem', { name: `Save as ${format}` }).click());
  };
  for (const [figure, drawn] of [
    ['Rewards', /<path[^>]* d="M[\d.,]+L/],
    ['Frontier', /<circle/],
    ['Sums the solver knows', /<rect/],
  ] as const) {
    const svg = String((await save(figure, 'SVG')).bytes);
    expect(svg).toContain(`>${figure}</text>`);
    expect(svg).toMatch(drawn);
    expect(svg).not.toContain('var(');
  }
  const { name, bytes } = await save('Held-out accuracy', 'PNG');
  expect([name, bytes.toString('latin1', 1, 4)]).toEqual(['held-out-accuracy.png', 'PNG']);
  const bluePixels = await page.evaluate(async (base64) => {
    const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
    const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
    context?.drawImage(image, 0, 0);
    const pixels = new Uint32Array(context?.getImageData(0, 0, image.width, image.height).data.buffer ?? []);
    return pixels.filter((pixel) => ((pixel >> 16) & 255) - (pixel & 255) > 100).length;
  }, bytes.toString('base64'));
  expect(bluePixels).toBeGreaterThan(3000);
});
