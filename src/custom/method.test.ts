/** A method of one's own, as text in the sandbox and as an object in the program. */
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { createRun, defineRecipe } from '../index.ts';
import { HOOKS } from '../recipes/method.ts';
import { clockFree } from '../tasks/clock.ts';
import { evaluationSet } from '../tasks/split.ts';
import { RECIPES } from '../testing/all-recipes.ts';
import { Terminal } from '../testing/cli.ts';
import { bitsOf, QUICK, withoutTimes } from '../testing/runs.ts';
import { STARTER_METHOD } from './starters.ts';

const EXAMPLES = new URL('../../examples/methods/', import.meta.url);
const example = (name: string) => readFileSync(new URL(name, EXAMPLES), 'utf8');
const SHORT = { ...QUICK, steps: 4, task: 'clock-free', 'eval.every': 0 };

async function trained(options, upTo = Number.POSITIVE_INFINITY) {
  const run = await createRun(options);
  const lines = [];
  for await (const line of run) {
    lines.push({ ...line, metrics: withoutTimes(line.metrics) });
    if (line.step === upTo) break;
  }
  const { checkpoint } = bitsOf(await run.saved());
  return { run, lines, adapters: checkpoint.adapters, state: checkpoint.state };
}

const extending = (id: string, hooks = '') => `export default {\n  extends: '${id}',\n${hooks}\n};`;

describe.each(RECIPES)('extending $id', (recipe) => {
  const settings = {
    task: recipe.trial.task,
    steps: 1,
    problems: 8,
    'eval.every': 0,
    'eval.sampledEvery': 0,
    ...('reward.pairs' in recipe.settings && { 'reward.pairs': 16 }),
    ...('inner.steps' in recipe.settings && { 'inner.steps': 2 }),
    // These begin by imitating, which has no rewards.
    ...{ 'c2-evo': { steps: 2, 'pool.size': 8 }, 'vlm-gym': { 'cold.steps': 0 } }[recipe.id],
  };
  const PASSING_ON = {
    problems: '(problems, { log }) => (log("problems", 1), problems)',
    reward: '({ reward }, { log }) => (log("reward", 1), reward)',
    keep: '(_, { log }) => (log("keep", 1), true)',
    advantages: '(rewards, { log }) => (log("advantages", 1), rewards.map((_, index) => index % 2))',
    afterStep: '({ log }) => log("afterStep", 1)',
  };
  const offered = HOOKS.filter((hook) => !recipe.lacksHooks?.includes(hook));
  const withHooks = (hooks) =>
    extending(recipe.id, hooks.map((hook) => `${hook}: ${PASSING_ON[hook]},`).join('\n'));

  it('changes no bit with no hooks, or with hooks that change nothing; and calls each that it offers', async () => {
    const parent = await trained({ ...settings, recipe: recipe.id });
    const bare = await trained({ ...settings, recipe: extending(recipe.id) });
    expect([bare.lines, bare.adapters]).toEqual([parent.lines, parent.adapters]);

    const idle = offered.filter((hook) => hook !== 'advantages');
    const passing = await trained({ ...settings, recipe: withHooks(idle) });
    expect(passing.adapters).toEqual(parent.adapters);
    const logged = Object.keys(passing.lines.at(-1).metrics).filter((name) => name.startsWith('custom/'));
    expect(logged.sort()).toEqual(idle.map((hook) => `custom/${hook}`).sort());

    const advantaged = trained({ ...settings, recipe: withHooks(['advantages']) });
    if (offered.includes('advantages')) expect((await advantaged).adapters).not.toEqual(parent.adapters);
    else await expect(advantaged).rejects.toThrow('has no place for the hook advantages');
  });
});

describe('the examples', () => {
  it.each(readdirSync(EXAMPLES))(
    '%s is under 30 lines, and gives the same bits as text and as an object',
    async (name) => {
      expect(example(name).split('\n').length).toBeLessThan(30);
      const { default: method } = await import(new URL(name, EXAMPLES).href);
      const [text, object] = [
        await trained({ ...SHORT, recipe: example(name) }),
        await trained({ ...SHORT, recipe: defineRecipe(method) }),
      ];
      expect([object.lines, object.adapters, object.state]).toEqual([text.lines, text.adapters, text.state]);
      expect(text.adapters).not.toEqual((await trained({ ...SHORT, recipe: method.extends })).adapters);
    },
  );

  it('maxrl.js is the built-in MaxRL, to the bit', async () => {
    const own = await trained({ ...SHORT, recipe: example('maxrl.js') });
    expect(own.adapters).toEqual((await trained({ ...SHORT, recipe: 'maxrl' })).adapters);
  });

  it("soft-vote.js pays an answer's share of the votes, to the power 0.7", async () => {
    const { run } = await trained({
      ...SHORT,
      steps: 1,
      problems: 1,
      groupSize: 16,
      recipe: example('soft-vote.js'),
    });
    const answers = run.rollouts.map(({ answer }) => answer);
    expect(new Set(answers).size).toBeGreaterThan(1);
    for (const { answer, terms } of run.rollouts) {
      const share = answers.filter((each) => each !== null && each === answer).length / 16;
      expect(terms[0].value).toBeCloseTo(share ** 0.7, 12);
    }
  });
});

describe('a method with state', () => {
  const options = { ...SHORT, problems: 8, recipe: example('regret-replay.js'), replayed: 0.75 };

  it('gives the same bits from its link, across a resume, and from the command line', async () => {
    const whole = await trained(options);
    expect(whole.lines.slice(2).map(({ metrics }) => metrics['custom/replayed'])).not.toContain(0);
    expect(whole.run.link).toContain('&replayed=0.75');
    expect((await trained(whole.run.link)).adapters).toEqual(whole.adapters);

    const resumed = await trained({ resume: await (await trained(options, 2)).run.save() });
    expect([resumed.lines, resumed.adapters, resumed.state]).toEqual([
      whole.lines.slice(3),
      whole.adapters,
      whole.state,
    ]);

    const terminal = new Terminal();
    const sets = Object.entries({ ...SHORT, problems: 8, replayed: 0.75 }).flatMap((pair) => [
      '--set',
      pair.join('='),
    ]);
    const printed = await terminal.json([
      'run',
      '--recipe',
      new URL('regret-replay.js', EXAMPLES).pathname,
      ...sets,
    ]);
    terminal.remove();
    expect(printed.map((line) => ({ ...line, metrics: withoutTimes(line.metrics) }))).toEqual(whole.lines);
  });

  it('takes a change to its own setting in mid-run', async () => {
    const { run } = await trained(options, 2);
    await run.set({ replayed: 0 });
    for await (const { metrics } of run) expect(metrics['custom/replayed']).toBe(0);
    expect([run.step, run.link]).toEqual([4, expect.stringContaining('at.3.replayed=0')]);
  });
});

describe('a hook that fails', () => {
  const advantages = (fault: string) =>
    extending(
      'grpo',
      `  advantages(rewards, { state, step, log }) {\n    state.calls = (state.calls ?? 0) + 1;\n    if (step === 2) ${fault};\n    return rewards;\n  },`,
    );

  it.each([
    ['rewards.missing.x', /advantages threw TypeError.* on line 5/],
    ['for (;;)', /advantages was stopped on line 5 after 2 million operations/],
    [
      'return rewards.map(() => NaN)',
      /advantages on line 3 returned \[NaN,NaN,NaN,NaN\], which is not a list of 4 finite/,
    ],
    ['return [1]', /advantages on line 3 returned \[1\], which is not a list of 4/],
    ['return', /advantages on line 3 returned undefined/],
    ['state.bad = Infinity', /advantages on line 3 left the state as .*Infinity/],
    ['log("x", 0 / 0)', /advantages on line 3 logged \["x",NaN\]/],
  ])('stops the run at `%s`, which goes on once it is mended', async (fault, message) => {
    const { run } = await trained({ ...SHORT, recipe: advantages(fault) }, 1);
    await expect(run[Symbol.asyncIterator]().next()).rejects.toThrow(message);
    expect(run.step).toBe(1);
    const mended = await trained({ resume: await run.save(), recipe: advantages('') });
    const sound = await trained({ ...SHORT, recipe: advantages('') });
    expect([mended.adapters, mended.state]).toEqual([sound.adapters, sound.state]);
  });

  it.each([
    ['reward: () => NaN,', /reward on line 3 returned NaN/],
    ['keep: () => 1,', /keep on line 3 returned 1, which is not true or false/],
    ['problems: () => [],', /problems on line 3 returned \[\]/],
    ['problems: () => ["seven"],', /problems on line 3 gave a bad problem: "seven" is not a sum/],
    ['afterStep() { throw new Error("no"); },', /afterStep threw Error: no on line 3/],
    ['advantage: () => [],', /"advantage" is not one of the hooks/],
    ['reward: 1,', /reward must be a function/],
    ['settings: { task: 1 },', /settings.task cannot be the name of a setting/],
    ['settings: { a: [1] },', /settings.a must be a number/],
    ['reward( {', /SyntaxError.* on line 4/],
  ])('is named for `%s`', async (hook, message) => {
    await expect(trained({ ...SHORT, recipe: extending('grpo', hook) })).rejects.toThrow(message);
  });

  it('is named when it is part of the program', async () => {
    const recipe = defineRecipe({ extends: 'grpo', advantages: (rewards) => rewards.map(() => Number.NaN) });
    await expect(trained({ ...SHORT, recipe })).rejects.toThrow(/advantages returned \[NaN,/);
  });
});

it.each([
  [{ flor: 1 }, '"flor" is not a setting of grpo, nor of the method, which has floor'],
  [{ floor: 'high' }, 'floor: must be a number, not "high"'],
])('refuses the setting %o', async (given, message) => {
  await expect(createRun({ ...SHORT, recipe: STARTER_METHOD, ...given })).rejects.toThrow(message);
});

it('trains on no held-out problem that a hook writes, and shows a label-free method no verdict', async () => {
  const [heldOut] = evaluationSet(clockFree);
  const hooks = `problems: (given) => ['${heldOut}', ...given],\nreward: ({ correct }, { log }) => (log('knows', Number(correct !== null)), 1),`;
  const { run, lines } = await trained({ ...SHORT, steps: 1, recipe: extending('ttrl', hooks) });
  expect((await run.saved()).groups[0]).toEqual({ problem: heldOut, heldOut: true, attempts: [] });
  expect(lines[1].metrics['custom/knows']).toBe(0);
});
