/** What every recipe must keep to, on every task that suits it. */

import { afterAll, describe, expect, expectTypeOf, it, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { makeExperiment } from '../experiment/experiment.ts';
import { baseFor, withoutGame } from '../experiment/registry.ts';
import { groupSchema } from '../formats/record-schema.ts';
import { at } from '../graph/arrays.ts';
import { keyOf } from '../graph/random.ts';
import { challengeOf } from '../model/format.ts';
import { COMMON_METRICS } from '../run/metrics.ts';
import { clock, clockBase, clockChallenge } from '../tasks/clock.ts';
import { SHIPPED_BASES } from '../tasks/index.ts';
import { worksheetBase } from '../tasks/review/worksheet.ts';
import { evaluationSet, isHeldOut } from '../tasks/split.ts';
import type { OpenTask } from '../tasks/task.ts';
import { RECIPES } from '../testing/all-recipes.ts';
import { type Played, RecipeHarness } from '../testing/recipes.ts';
import { finish, startRun } from '../testing/runs.ts';
import selfPlay from './challenger/self-play.ts';
import { recipeNamed } from './index.ts';
import { type Context, defineRecipe, type Recipe, SOLVER, suits } from './recipe.ts';
import { rolloutsOf } from './rollout.ts';
import { tunedFor } from './tuning.ts';

const throughJson = (value: unknown): unknown => JSON.parse(JSON.stringify(value));

/** A reward model is otherwise fitted to hundreds of replies before the first step, and an inner run takes dozens of steps. */
const BRIEF = { 'reward.pairs': 16, 'inner.steps': 2 };
const brief = ({ settings }: Recipe) =>
  Object.fromEntries(Object.entries(BRIEF).filter(([key]) => key in settings));

/** The page draws a step from the declared phases, and joins its rollouts by their ids. */
function expectWellFormed({ phases }: Recipe, { reports }: Played): void {
  expect(reports.map(({ phase }) => phase)).toEqual(Object.keys(phases));
  expect(at(reports, -1).phase).toBe('update');
  for (const { phase, groups } of reports) {
    const ids = groups.flatMap(rolloutsOf).map(({ id }) => id);
    expect(
      ids.filter((id, index) => ids.indexOf(id) !== index),
      `ids that repeat in ${phase}`,
    ).toEqual([]);
    const orphans = groups
      .map(rolloutsOf)
      .flatMap((all) =>
        all.filter(
          (child) =>
            child.parentId !== null && !all.some(({ id }) => id === child.parentId && id !== child.id),
        ),
      );
    expect(
      orphans.map(({ role, parentId }) => [role, parentId]),
      `parents that are missing in ${phase}`,
    ).toEqual([]);
  }
}

it.each(RECIPES)(
  '$id is registered under a plain id, and suits the task that it is measured on',
  (recipe) => {
    expect(recipe.id).toMatch(/^[a-z0-9]+(-[a-z0-9]+)*$/);
    expect(recipeNamed(recipe.id)).toBe(recipe);
    expect(suits(recipe, baseFor(recipe.trial.task))).toBe(true);
  },
);

describe.each(SHIPPED_BASES)('on $task.id', (base) => {
  const { task, format } = base;
  const harness = new RecipeHarness(base);
  afterAll(() => harness.engine.dispose());

  describe.each(RECIPES.filter((recipe) => suits(recipe, base)))('$id', (recipe) => {
    const settings = brief(recipe);

    it('takes a step that can be stored, explained and replayed', async () => {
      const isCorrect = vi.fn(task.kind === 'game' ? undefined : task.isCorrect);
      const played = await harness.firstStep(recipe, {
        task: task.kind === 'game' ? task : { ...task, isCorrect },
        settings,
      });
      expectWellFormed(recipe, played);
      expect(await harness.engine.save()).toHaveProperty(SOLVER);
      expect(recipe.state.parse(throughJson(played.state))).toEqual(played.state);
      expect(z.array(groupSchema).parse(throughJson(played.groups))).toEqual(throughJson(played.groups));
      for (const [name, value] of Object.entries(played.metrics)) {
        expect(Object.keys({ ...COMMON_METRICS, ...recipe.metrics })).toContain(name);
        expect(value, name).toSatisfy(Number.isFinite);
      }
      expect(recipe.labelFree ? isCorrect.mock.calls : []).toEqual([]);
      expect(await harness.firstStep(recipe, { settings })).toEqual(played);
    });

    // The others never see the challenger's prompt. pi-play, weak-spots, sao and pictures have prompts, and tests, of their own.
    const poses =
      format.challenge !== undefined &&
      recipe.defaults(tunedFor(task.id)).source === 'challenger' &&
      !['pi-play', 'weak-spots', 'sao'].includes(recipe.id);
    const heldOut = poses && task.kind !== 'game' ? evaluationSet(task).slice(-1) : [];
    it.each(heldOut)('trains nobody on a held-out problem that the challenger writes', async (problem) => {
      const challenge = challengeOf(format);
      const posed = challenge.write(problem);
      const { trained, groups } = await harness.firstStep(recipe, {
        script: (prompt, index) => (prompt === challenge.prompt && index % 2 === 0 ? posed : undefined),
      });
      const leaks = (text: string) =>
        text === challenge.prompt + posed || text.startsWith(format.prompt(problem));
      expect(trained.flatMap(({ texts }) => texts).filter(leaks)).toEqual([]);
      expect(groups.map((each) => each.problem)).toContain(problem);
      for (const group of groups.filter((each) => each.problem === problem))
        expect(group).toMatchObject({ heldOut: true, attempts: [] });
    });

    it('gets through a step in which the model writes nothing of use', async () => {
      const played = await harness.firstStep(recipe, { script: () => format.stop, settings });
      expectWellFormed(recipe, played);
      expect(Object.values(played.metrics).filter((value) => !Number.isFinite(value))).toEqual([]);
    });
  });
});

describe('over several steps', () => {
  const harness = new RecipeHarness(clockBase);
  afterAll(() => harness.engine.dispose());
  /** Half of all problems are held out, so that a variant or a stored problem that slips through will show. */
  const heldOutForm = clock.canonical(at(evaluationSet(clock), 0));
  const canonical = (problem: string) => (keyOf(problem) % 2 === 0 ? heldOutForm : clock.canonical(problem));
  const HURRIED = { 'challenger.every': 2, 'round.steps': 2, exam: 4, pairs: 1 };

  it.each(RECIPES.filter((recipe) => suits(recipe, clockBase)))(
    '$id keeps off held-out problems, and resumes to the bit',
    async (recipe) => {
      const prompt = vi.fn(clockBase.format.prompt);
      const [task, format] = [
        { ...clock, canonical },
        { ...clockBase.format, prompt },
      ];
      const settings = Object.fromEntries(Object.entries(HURRIED).filter(([key]) => key in recipe.settings));
      const play = async (reload: boolean) => {
        const steps = await harness.steps(3, recipe, { task, format, settings, reload });
        await harness.engine.commit();
        const adapters = Object.values(await harness.engine.save());
        return {
          steps,
          bits: adapters.map(({ parameters }) => Buffer.from(parameters.buffer).toString('base64')),
        };
      };
      const straight = await play(false);
      for (const played of straight.steps) expectWellFormed(recipe, played);
      const written = straight.steps
        .flatMap(({ trained }) => trained.flatMap(({ texts }) => texts))
        .filter((text) => text.startsWith(clockChallenge.prompt))
        .flatMap((text) => clockChallenge.read(text.slice(clockChallenge.prompt.length)) ?? []);
      const seen = [...prompt.mock.calls.flat(), ...written];
      expect(seen).not.toEqual([]);
      expect(seen.filter((problem) => isHeldOut(task, problem))).toEqual([]);
      expect(JSON.stringify(await play(true)) === JSON.stringify(straight)).toBe(true);
    },
  );
});

describe('a label-free recipe', () => {
  // The worksheet has a tutor and probes, besides its verifier.
  const harness = new RecipeHarness(worksheetBase);
  afterAll(() => harness.engine.dispose());
  const SECRETS = ['isCorrect', 'reward', 'tutor', 'base', 'probes', 'pretraining', 'demonstrate'];

  function expectNoSecret(context: Pick<Context<unknown>, 'task' | 'format'>): void {
    const offered = [context, context.task, context.format].flatMap((part) => Object.keys(part));
    expect(offered).toEqual(expect.arrayContaining(['policy', 'generate', 'answerOf']));
    expect(offered.filter((name) => SECRETS.includes(name))).toEqual([]);
  }

  it('is offered no verifier, in its types or at run time', async () => {
    const offered = vi.fn(expectNoSecret);
    const nosy = defineRecipe({
      ...selfPlay,
      labelFree: true,
      needs: [],
      settings: {},
      defaults: () => ({ steps: 1 }),
      state: z.null(),
      init(context) {
        offered(context);
        return null;
      },
      async *step(context, state) {
        expectTypeOf(context.task).not.toHaveProperty('isCorrect');
        offered(context);
        yield { phase: 'update', groups: [] };
        return state;
      },
    });
    await harness.firstStep(nosy, { task: { ...worksheetBase.task, reward: () => [] } });
    expect(offered).toHaveBeenCalledTimes(2);
  });

  it.each(RECIPES.filter(({ labelFree }) => labelFree))(
    '$id has no verifier, probes or pretraining in its context',
    async (recipe) => {
      const base = withoutGame(suits(recipe, worksheetBase) ? worksheetBase : baseFor(recipe.trial.task));
      const own = base === worksheetBase ? harness : new RecipeHarness(base);
      if (own !== harness) onTestFinished(() => own.engine.dispose());
      // `isHeldOut` is called on a task, which shows the one that the recipe's own code was given.
      const heldOut = vi.fn((problem: string) => isHeldOut(base.task, problem));
      await own.firstStep(recipe, { task: { ...base.task, isHeldOut: heldOut }, settings: brief(recipe) });
      const tasks = new Set(heldOut.mock.contexts as unknown[] as OpenTask[]);
      expect(tasks.size).toBeGreaterThan(0);

      // The rest of a context is made by the run.
      const step = vi.spyOn(recipe, 'step');
      onTestFinished(() => step.mockRestore());
      await finish(
        await startRun(
          makeExperiment({
            recipe: recipe.id,
            task: base.task.id,
            steps: 1,
            problems: 4,
            ...brief(recipe),
            'eval.every': 0,
            'eval.sampledEvery': 0,
          }),
        ),
      );
      const [context] = at(step.mock.calls, 0);
      for (const given of tasks) expectNoSecret({ ...context, task: given });
    },
  );
});
