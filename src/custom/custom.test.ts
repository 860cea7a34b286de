import { readFileSync } from 'node:fs';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { makeExperiment } from '../experiment/experiment.ts';
import { readLink, writeLink } from '../experiment/link.ts';
import { pretrainOwnBase } from '../experiment/pretrain-base.ts';
import { taskNamed } from '../experiment/registry.ts';
import { definedBase, pretrainable } from '../experiment/resolve.ts';
import { MODEL_EXPORTS } from '../formats/export.ts';
import { readRunFile, writeRunFile } from '../formats/run-file.ts';
import { at, need } from '../graph/arrays.ts';
import { rewardOf } from '../learn/rewards.ts';
import type { Session } from '../library/session.ts';
import type { PeftFiles } from '../model/peft.ts';
import { loadModel } from '../node/models.ts';
import type { SettingValues } from '../recipes/settings.ts';
import type { SavedRun } from '../run/record.ts';
import type { Run } from '../run/run.ts';
import { sort } from '../tasks/sort.ts';
import { withoutVerifier } from '../tasks/task.ts';
import { RECIPES } from '../testing/all-recipes.ts';
import { testRuntime } from '../testing/graphs.ts';
import { refusalOf, rejectionOf } from '../testing/refusals.ts';
import { bitsOf, finish, openSession, quickExperiment, resumeRun, runTo, startRun } from '../testing/runs.ts';
import { type Attached, attach, attachAdapter, attachedBase, attachmentsOf } from './attachments.ts';
import { STARTER_TASK } from './starters.ts';

const reward = (body: string) => `function reward({ reply, correct, tokens }) { ${body} }`;
const SORT = { recipe: 'grpo', task: 'sort', steps: 3, 'eval.every': 0 };

const open = (settings: SettingValues, ...files: Attached[]): Promise<Session> =>
  openSession({ experiment: quickExperiment(settings), attachments: attachmentsOf(...files) });
const start = async (settings: SettingValues, ...files: Attached[]): Promise<Run> =>
  (await open(settings, ...files)).run;
const trained = async (settings: SettingValues, ...files: Attached[]) =>
  finish(await start(settings, ...files));
const throughFile = async (session: Session) => readRunFile('a.sparring', await session.save());
const reopened = (saved: SavedRun) => openSession({ ...saved, saved });
async function afterOneStep(session: Session): Promise<Session> {
  await session.run.completeStep();
  return session;
}
const versionOf = (file: Uint8Array) => JSON.parse(strFromU8(need(unzipSync(file), 'run.json'))).version;

const SUMS = readFileSync(new URL('../../public/samples/clock-sums.csv', import.meta.url), 'utf8')
  .split('\n')
  .slice(0, 161);
const sumsFile = (lines = SUMS) => attach('some/where/sums.csv', strToU8(lines.join('\n')));
const onFile = (file: Attached) => ({
  recipe: 'grpo',
  steps: 2,
  data: file.value,
  'data.question': 'question',
  'data.answer': 'answer',
});

describe('an own reward', () => {
  it("trains as the verifier does if it pays the verifier's verdict", async () => {
    const [own, usual] = [
      await trained({ ...SORT, 'own.reward': reward('return correct') }),
      await trained(SORT),
    ];
    expect(bitsOf(own).checkpoint).toEqual(bitsOf(usual).checkpoint);
  });

  it('can be hacked, and evaluation shows it', async () => {
    const file = sumsFile();
    const settings = { ...onFile(file), steps: 8, groupSize: 8, 'solver.kl': 0, 'solver.lr': 0.01 };
    const { history } = await trained(
      { ...settings, 'own.reward': reward('return reply.split("=0").length') },
      file,
    );
    const [base, first, last] = [0, 1, -1].map((step) => at(history, step).metrics);
    expect(last?.['solver/reward']).toBeGreaterThan(1.5 * (first?.['solver/reward'] ?? Number.NaN));
    expect(last?.['eval/greedy']).toBeLessThan(0.5 * (base?.['eval/greedy'] ?? Number.NaN));
  });

  it('is paid by every recipe that accepts it, and refused by the rest', async () => {
    for (const recipe of RECIPES) {
      const { id, labelFree, paysItself, trial } = recipe;
      const task = taskNamed(trial.task);
      const given = {
        recipe: id,
        task: task.id,
        'own.reward': reward('throw "asked"'),
        'eval.every': 0,
        'eval.sampledEvery': 0,
      };
      if (labelFree || paysItself || task.kind === 'game' || id === 'spc') {
        expect(refusalOf(() => makeExperiment(given))).toMatch(/^own.reward: /);
        continue;
      }
      const small = { problems: 6, groupSize: 2, pairs: 1, 'cold.steps': 0 };
      const sizes = Object.entries(small).filter(([key]) => key in recipe.settings);
      const experiment = makeExperiment({ ...given, ...Object.fromEntries(sizes) });
      const run = await startRun(experiment);
      await expect(runTo(run, 2), id).rejects.toThrow(/threw asked/);
      await run.dispose();
    }
    expect(withoutVerifier({ ...sort, reward: () => [] })).not.toHaveProperty('reward');
  });

  it('leaves the run intact when it fails, and the mended run replays from its link and its file', async () => {
    const noisy = reward('return { correct, luck: Math.random() }');
    const session = await afterOneStep(await open({ ...SORT, 'own.reward': noisy }));
    const { run } = session;
    const before = bitsOf(await run.save());
    for (const body of ['for (;;);', 'const all = []; for (;;) all.push("x".repeat(1e6))', 'null.x']) {
      await session.set({ 'own.reward': reward(body) });
      await expect(run.completeStep()).rejects.toThrow(/^own.reward: reward /);
      expect(bitsOf(await run.save())).toEqual(before);
    }
    await session.set({ 'own.reward': reward('return tokens * Math.random()') });
    await run.completeStep();
    await session.set({ 'own.reward': '' });
    const [halfway, whole] = [await throughFile(session), await finish(run)];
    expect(whole.groups[0]?.attempts[0]?.terms?.[0]?.name).toBe('correct');
    const { experiment } = await readLink(writeLink(whole.experiment));
    const replayed = await finish(await startRun(experiment));
    expect(bitsOf(replayed)).toEqual(bitsOf(whole));
    expect(bitsOf(await finish(await resumeRun(halfway)))).toEqual(bitsOf(whole));
  });

  it('may not be changed into a link that is too long to open', async () => {
    const session = await open(SORT);
    const { run } = session;
    const long = (mark: string) => ({ 'own.reward': `${reward('return 1')} // ${mark.repeat(5000)}` });
    await session.set(long('€'));
    await run.completeStep();
    expect(await rejectionOf(session.set(long('→')))).toMatch(/link past 64000 characters/);
    expect((await readLink(writeLink(run.experiment))).experiment.edits).toHaveLength(1);
  });

  it('is held to the range that the loss needs', async () => {
    const run = await start({ ...SORT, recipe: 'nft', 'own.reward': reward('return 0.5') });
    await expect(run.completeStep()).rejects.toThrow(/nft needs a reward of 0 or 1, and this one gave 0.5/);
  });
});

describe('a file of problems', () => {
  it('is all that is trained on, apart from what is evaluated, and its answers are the truth', async () => {
    const file = sumsFile(SUMS.map((line) => line.replace(/,\d$/, ',5')));
    const run = await start({ ...onFile(file), problems: 64, steps: 1 }, file);
    const { problems: heldOut } = run.evaluator;
    const { groups } = await finish(run);
    const all = SUMS.map((line) => line.replace(/ |,.*/g, ''));
    const trainedOn = groups.map(({ problem }) => problem ?? '');
    expect(heldOut.length).toBeGreaterThan(10);
    expect(all).toEqual(expect.arrayContaining([...heldOut, ...trainedOn]));
    expect(trainedOn.filter((problem) => heldOut.includes(problem))).toEqual([]);
    for (const { answer, terms = [] } of groups.flatMap(({ attempts }) => attempts))
      expect(rewardOf(terms)).toBe(Number(answer === '5'));
  });

  it("shows a reward each problem's reference, and the other columns of its row", async () => {
    const lines = SUMS.map((line, index) => `${line},${index === 0 ? 'row number' : index}`);
    const file = sumsFile(lines);
    const code = 'const reward = ({ reference, columns }) => ({ a: +reference, b: +columns["row number"] })';
    const { groups } = await trained({ ...onFile(file), steps: 1, 'own.reward': code }, file);
    expect(groups).toHaveLength(4);
    for (const { problem, attempts } of groups) {
      const [reference, row = 0] = at(attempts, 0).terms?.map(({ value }) => value) ?? [];
      expect(at(lines, row).replaceAll(' ', '')).toBe(`${problem},${reference},${row}`);
    }
  });

  it('travels in the run file, and gives the same run whatever the order of its rows', async () => {
    const [file, reversed] = [sumsFile(), sumsFile([at(SUMS, 0), ...SUMS.slice(1).reverse()])];
    const halfway = await throughFile(await afterOneStep(await open(onFile(file), file)));
    expect(halfway.experiment.settings.data).toMatch(/^sums\.csv@[0-9a-f]{32}$/);
    const session = await reopened(halfway);
    await runTo(session.run, Number.POSITIVE_INFINITY);
    const resumed = await session.saved();
    await session.dispose();
    expect(bitsOf(resumed)).toEqual(bitsOf(await trained(onFile(reversed), reversed)));

    const bytes = writeRunFile(resumed);
    expect(versionOf(bytes)).toBe(3);
    const swapped = zipSync({ ...unzipSync(bytes), 'data.attachment': reversed.content });
    expect(await rejectionOf(readRunFile('a', swapped))).toMatch(/data.attachment does not match/);
    await expect(start(onFile(file))).rejects.toThrow('data: the file "sums.csv" is missing');
  });

  it('shows no accuracy if it has no answers, and trains a label-free method just as it would with them', async () => {
    const file = sumsFile();
    const labelled = { ...onFile(file), recipe: 'ttrl' };
    const run = await start({ ...labelled, 'data.answer': '' }, file);
    expect(await run.ask('base', ['1+2'])).toEqual([
      expect.not.objectContaining({ correct: expect.anything() }),
    ]);
    const blind = await finish(run);
    expect(JSON.stringify([blind.history, blind.groups])).not.toMatch(/accuracy|eval\/|"correct"|"right"/i);
    expect(bitsOf(blind).checkpoint).toEqual(bitsOf(await trained(labelled, file)).checkpoint);
  });

  it.each([
    [{ 'data.answer': '' }, /^recipe: grpo checks answers, and the file has none/],
    [{ recipe: 'self-play' }, /^source: with challenger/],
    [{ data: '/home/me/sums.csv' }, /^data: must name a file as NAME@HASH/],
    [{ data: '' }, /^data.question: it applies only with data/],
  ])('is refused with %j', (changes, cause) => {
    expect(refusalOf(() => makeExperiment({ ...onFile(sumsFile()), ...changes }))).toMatch(cause);
  });
});

it('starts the solver from an imported adapter', async () => {
  const first = await start({
    ...SORT,
    'lora.rank': 12,
    'solver.lr': 0.02,
    'own.reward': reward('return Math.random()'),
  });
  const problems = ['3 1 4 1 5 1', '9 9 9 2 0', '8 6 7 5 3 0 9'];
  const expected = await (await runTo(first, 3)).ask('solver', problems);
  const files = MODEL_EXPORTS.peft(await finish(first), loadModel('sort-1')) as PeftFiles;
  const [adapter, settings] = attachAdapter('mine', files, 8);

  const run = await resumeRun(await throughFile(await open({ ...SORT, ...settings, seed: 2 }, adapter)));
  expect(await run.ask('solver', problems)).toEqual(expected);
  expect(await run.ask('base', problems)).not.toEqual(expected);
});

it('pretrains a base for an own task, and keeps it in the run file', async () => {
  const settings = {
    task: 'own-task',
    'own.task': STARTER_TASK.replace('[3, 4, 5, 6]', '[5]'),
    'own.steps': 2,
  };
  const base = await pretrainOwnBase(
    testRuntime(),
    pretrainable(await definedBase(settings)),
    () => undefined,
  );
  const saved = await throughFile(
    await afterOneStep(await open({ ...settings, model: base.value, 'eval.every': 0 }, base)),
  );
  expect(attachedBase(saved.experiment.settings.model, saved.attachments)?.hash).toBe(
    saved.provenance.modelHash,
  );
});

it('reads a version 1 run file whole, and writes it back as version 3 with nothing lost', async () => {
  const bytes = readFileSync(new URL('../../e2e/fixtures/version-1.sparring', import.meta.url));
  const saved = await readRunFile('old', bytes);
  const again = writeRunFile(saved);
  expect([bytes, again].map(versionOf)).toEqual([1, 3]);
  expect(await readRunFile('again', again)).toEqual(saved);
  expect(Object.keys(unzipSync(again))).toEqual(Object.keys(unzipSync(bytes)));
});
