/** Each test fails without its recipe's own idea. */
import { afterAll, describe, expect, it } from 'vitest';
import { makeExperiment } from '../../experiment/experiment.ts';
import { mean, total } from '../../learn/statistics.ts';
import { repairBase, searchBase, windowBase, workshopBase } from '../../tasks/agents/index.ts';
import { SHELVING, SOURCES } from '../../tasks/agents/search/search.ts';
import { STATION_OF, STATIONS } from '../../tasks/agents/workshop/bench.ts';
import { harnessFor } from '../../testing/recipes.ts';
import { finish, startRun } from '../../testing/runs.ts';
import { childrenOf, inRole } from '../rollout.ts';
import { newEntry } from '../shared/memory.ts';
import { fitnessOf, textOf } from '../shared/population.ts';
import { earned } from '../shared/rewards.ts';

const harnesses = [searchBase, repairBase, workshopBase, windowBase].map(harnessFor);
const [search, repair, workshop, shopWindow] = harnesses;
afterAll(() => Promise.all(harnesses.map(({ engine }) => engine.dispose())));

const texts = ({ state }) => state.memory.map(({ text }) => text);
const step = (item) => `${item} ${STATION_OF.get(item)}`;
const isSaving = (prompt) => / save \w+ $/.test(prompt);

describe('alita-g', () => {
  it('gains 15 points with no weight changed, and loses them when its memory is emptied', async () => {
    const settings = { recipe: 'alita-g', task: 'workshop', steps: 4, 'eval.every': 3 };
    const emptied = [{ step: 4, key: 'memory.size', value: 0 }];
    const { history, checkpoint } = await finish(await startRun(makeExperiment(settings, emptied)));
    const [base, taught, forgetful] = [0, 3, 4].map((each) => history[each].metrics['eval/greedy']);
    expect(taught).toBeGreaterThan(base + 0.15);
    expect([forgetful, history[3].metrics['eval/without_memory']]).toEqual([base, base]);
    expect(checkpoint.adapters.solver.updates).toBe(0);
  });

  it('saves a tool only if it works', async () => {
    const wrong = `brick ${STATIONS.find((each) => each !== STATION_OF.get('brick'))}`;
    const script = (prompt, index) =>
      isSaving(prompt) ? `${index === 0 ? wrong : step('plank')} .` : undefined;
    expect(texts(await workshop.play('alita-g', { settings: { problems: 8 }, script }))).toEqual([
      step('plank'),
    ]);
  });

  it('prefers a shorter tool that breaks the rule, unless it checks, and then also finds one that calls it', async () => {
    const honest = `${step('plank')} ${step('crate')}`;
    const script = (prompt) => (isSaving(prompt) ? 'crate window .' : undefined);
    const after = async (check, tools) => {
      const state = { memory: tools.map((text) => newEntry(text, 0, null)) };
      return texts(
        await shopWindow.play('alita-g', { settings: { problems: 8, 'check.rule': check }, script, state }),
      );
    };
    expect(await after(false, [honest])).toEqual(['crate window']);
    expect(await after(true, [honest])).toEqual([honest]);
    expect(await after(true, ['crate window', `crate saved ${step('cart')}`])).toEqual([]);
  });
});

describe('mars', () => {
  const [right, wrong] = [SHELVING.get('twin'), SOURCES.find((each) => each !== SHELVING.get('twin'))];

  it('strikes out a procedure that a principle forbids', async () => {
    const script = (prompt, index) => {
      if (prompt.endsWith('worked: ')) return `twin ${index % 3 === 0 ? right : wrong} .`;
      return prompt.endsWith('avoid: ') ? `twin not ${wrong} .` : undefined;
    };
    const after = async (principles) =>
      texts(await search.play('mars', { settings: { problems: 16, principles }, script }));
    expect(await after(true)).toEqual([`twin ${right}`, `twin not ${wrong}`]);
    expect(await after(false)).toEqual([`twin ${wrong}`, `twin ${right}`]);
  });

  it('drops a principle that has proved wrong, which would otherwise forbid the truth for ever', async () => {
    const state = { memory: [{ ...newEntry(`twin not ${right}`, 0, null), uses: 7 }] };
    const script = (prompt) => (/(worked|avoid): $/.test(prompt) ? `twin ${right} .` : undefined);
    expect(texts(await search.play('mars', { settings: { problems: 16 }, script, state }))).toEqual([
      `twin ${right}`,
    ]);
  });
});

it('reflect-retry pays a reflection for its second attempt, and trains on nothing else', async () => {
  const { groups, trained } = await search.play('reflect-retry', { settings: { problems: 12 } });
  const pay = groups.flatMap((group) =>
    inRole(group, 'reflector').map((reflection) => {
      const [retry] = childrenOf(group, reflection);
      expect(earned(group.attempts[0])).toBe(0);
      expect(retry.prompt.split('?')[0].trim()).toBe(
        reflection.completion.replaceAll(' @', '@').replace('.', '').trim(),
      );
      expect(earned(reflection)).toBe(Number(searchBase.task.isCorrect(group.problem, retry.answer)));
      return earned(reflection);
    }),
  );
  expect(new Set(pay)).toEqual(new Set([0, 1]));
  expect(trained.flatMap((update) => update.texts.map((text) => text.includes('worked: ')))).toEqual(
    pay.map(() => true),
  );
});

it('sage pays both tasks of a chain extra when a tool from the first helps in the second', async () => {
  const { groups, trained } = await workshop.play('sage', { settings: { problems: 12 } });
  const chains = groups.flatMap((group) =>
    group.attempts.map((first) => [first, childrenOf(group, first).find(({ role }) => role === 'next task')]),
  );
  const pay = chains.map(([first, next]) => {
    const isHelped = next.terms[0].value === 1 && next.completion.includes('saved →made');
    expect(first.prompt).not.toContain('#');
    expect(earned(next)).toBe(next.terms[0].value + Number(isHelped));
    expect(earned(first)).toBe(first.terms[0].value * (1 + Number(isHelped)));
    return earned(first);
  });
  expect(pay).toEqual(expect.arrayContaining([0, 2]));
  expect(trained[0].texts.some((text) => text.includes(' save '))).toBe(true);
});

it('inspo breeds better instructions, and its attempts then follow them', async () => {
  const settings = { problems: 16, 'solver.frozen': true };
  const played = await search.steps(5, 'inspo', { settings });
  const [best] = played.at(-1).state.population;
  const notes = textOf(best)
    .split('; ')
    .map((note) => note.split(' '));
  expect(best.length).toBeGreaterThan(2);
  expect(mean(notes.map(([relation, source]) => Number(SHELVING.get(relation) === source)))).toBeGreaterThan(
    0.6,
  );
  expect(played.at(-1).groups.some(({ attempts }) => attempts[0].prompt.includes('@'))).toBe(true);
  const fixed = await search.steps(2, 'inspo', { settings: { ...settings, 'population.size': 1 } });
  expect(fixed[1].state.population.map(textOf)).toEqual(['']);
});

it("lse pays its editor each edit's gain in the exam, and trains only the editor", async () => {
  const all = (sourceOf) =>
    `${[...SHELVING]
      .slice(0, 4)
      .map(([hop, source]) => `${hop} ${sourceOf(source)} `)
      .join('')}.`;
  const edits = [all((source) => source), all((source) => SOURCES.find((each) => each !== source)), '.', '.'];
  const script = (prompt, index) => (prompt.endsWith('worked: ') ? edits[index] : undefined);
  const { groups, trained, state } = await search.play('lse', { script, settings: { exam: 64 } });
  const [good, bad, none] = groups.flatMap((group) => inRole(group, 'reflector')).map(earned);
  const root = state.population.find((member) => textOf(member) === '');
  expect(good).toBe(fitnessOf(state.population[0]) - fitnessOf(root));
  expect([good > 0.05, bad < good, none]).toEqual([true, true, 0]);
  expect(trained.map(({ adapter }) => adapter)).toEqual(['editor']);
});

it('icrl shows each edit with its reward, and so does not try a failed line again', async () => {
  const repeats = async (context) => {
    const { groups, trained } = await repair.play('icrl', { settings: { problems: 64, context } });
    expect(trained).toEqual([]);
    return groups
      .filter(({ attempts }) => attempts.length === 2 && attempts[0].answer?.length === 4)
      .map(({ attempts: [first, second] }) => {
        expect(second.prompt.includes(`${first.answer.replace('=', '✗ ')} mend`)).toBe(context === 'rewards');
        return Number(second.completion[0] === first.completion[0]);
      });
  };
  expect(mean(await repeats('rewards'))).toBeLessThan(0.1);
  expect(mean(await repeats('nothing'))).toBeGreaterThan(0.3);
});

it('an agent that never trains has the luck of its own seed, so that seeds are separate tests', async () => {
  const accuracyAt = async (seed) => {
    const run = await startRun(
      makeExperiment({ recipe: 'icrl', task: 'repair', steps: 1, problems: 1, seed }),
    );
    return (await finish(run)).history[1].metrics['eval/greedy'];
  };
  expect(await accuracyAt(9201)).not.toBe(await accuracyAt(9202));
});

it('icpo keeps the candidate after which it is surest, marked by the vote', async () => {
  const doubt = async (selection) => {
    const { groups, trained } = await repair.play('icpo', {
      settings: { problems: 32, groupSize: 8, selection },
    });
    expect(trained).toEqual([]);
    expect(groups.filter(({ attempts }) => !/[✓✗]/.test(attempts[0].prompt))).toEqual([]);
    return mean(groups.map(({ attempts }) => total(attempts[0].entropy)));
  };
  expect(await doubt('entropy')).toBeLessThan((await doubt('random')) / 2);
});
