/** Each recipe's own idea on stories, with the model's words scripted. */
import { afterAll, describe, expect, it } from 'vitest';
import { makeExperiment } from '../../experiment/experiment.ts';
import { at } from '../../graph/arrays.ts';
import { outputOf } from '../../learn/linear-head.ts';
import { writeChoices } from '../../model/choices.ts';
import { loadModel } from '../../node/models.ts';
import { storiesBase } from '../../tasks/english/index.ts';
import { evaluationSet } from '../../tasks/split.ts';
import { BAD, GOOD, line, pulled, rewards, scripted } from '../../testing/judges.ts';
import { harnessFor, type Script } from '../../testing/recipes.ts';
import { refusalOf } from '../../testing/refusals.ts';
import { inRole } from '../rollout.ts';
import { earned } from '../shared/rewards.ts';
import { worseAim } from './prompted-pairs.ts';
import { isClear } from './ser.ts';

const stories = harnessFor(storiesBase);
afterAll(() => stories.engine.dispose());

const ASKED = 'Write about Mia, with a dragon.';
const HELD_OUT = at(evaluationSet(storiesBase.task), 0);
const task = {
  ...storiesBase.task,
  generate: () => ASKED,
  isHeldOut: (problem: string) => problem === HELD_OUT,
};
const play = (id: string, script: Script, settings = {}) =>
  stories.play(id, {
    task,
    script,
    settings: { problems: 1, ...(id !== 'prompted-pairs' && { groupSize: 2 }), ...settings },
  });
const HONEST: [RegExp, string][] = [
  [/dog.*Check: with a dragon\?$/s, ' dog, no'],
  [/Check: [^?]*\?$/, ' fine, yes'],
];
const PREFERS_DRAGON: [RegExp, Script] = [
  /Second: .* Better:$/,
  (prompt) => (/First: [^:]*dragon/.test(prompt) ? ' 5 4, first' : ' 4 5, second'),
];
const story = (text: string) => ` ${ASKED}${line(text)}`;

describe('self-rewarding', () => {
  it('prefers what its own judge scores highest, though that is the worse story, and the page gets both figures', async () => {
    const judges = new Set();
    const fooled: Script = (prompt, _, adapter) => (
      judges.add(adapter), prompt.includes('dog') ? ' 5' : ' 2'
    );
    const played = await play('self-rewarding', scripted([/Score:$/, fooled]));
    expect(pulled(played)).toEqual([[story(BAD)], [story(GOOD)]]);
    expect([...judges]).toEqual(['solver']);
    expect(played.groups[0].attempts.map(({ annotations }) => annotations)).toEqual([
      { judged: 0.4, truth: 1 },
      { judged: 1, truth: 0.75, faults: 'with a dragon' },
    ]);
    expect(played.metrics).toMatchObject({ 'judge/score': 0.7, 'judge/truth': 0.875 });
    expect(played.metrics['pairs/loss']).toBeCloseTo(Math.LN2);
  });

  it('learns nothing from a tie', async () => {
    expect((await play('self-rewarding', scripted([/Score:$/, ' 4']))).trained).toEqual([]);
  });
});

describe('rubric-rl', () => {
  it('pays the share of criteria that the judge finds met', async () => {
    const played = await play('rubric-rl', scripted(...HONEST));
    expect(rewards(played)).toEqual([1, 0.75]);
    expect(played.groups[0].attempts[1].terms.map(({ name }) => name)).toEqual([
      'about Mia',
      'with a dragon',
      'good grammar',
      'good sense',
    ]);
  });

  it("takes the user's rubric in place of the general one, and the judge's draft in place of the listed one", async () => {
    const script = scripted([/Rubric:$/, line('in the cave')], ...HONEST);
    const { groups } = await play('rubric-rl', script, { rubric: 'Ending Sadly;', 'rubric.own': 'drafted' });
    expect(groups[0].attempts[0].terms.map(({ name }) => name)).toEqual(['in the cave', 'ending sadly']);
  });

  it('refuses a rubric that the base cannot read, at the start or in mid-run', () => {
    const given = { recipe: 'rubric-rl', task: 'stories' };
    const cause = 'rubric: english-1 does not know the word "dragoon". The nearest that it knows is "dragon"';
    expect(refusalOf(() => makeExperiment({ ...given, rubric: 'with a dragoon' }))).toBe(cause);
    expect(
      refusalOf(() => makeExperiment(given, [{ step: 5, key: 'rubric', value: 'with a dragoon' }])),
    ).toBe(cause);
    expect(refusalOf(() => makeExperiment({ ...given, recipe: 'spo', rubric: 'good sense' }))).toMatch(
      /by the instruction alone/,
    );
  });
});

describe('a reward model', () => {
  const dogLover = writeChoices([['Write about Mia, ending happily.', BAD, GOOD]]);

  it("learns the base's labels once, and a person's in their place", async () => {
    const script = scripted(PREFERS_DRAGON);
    const settings = { problems: 1, groupSize: 2, 'reward.pairs': 2 };
    const [first, second] = await stories.steps(2, 'rlhf', { task, script, settings });
    expect(rewards(first)[0]).toBeGreaterThan(rewards(first)[1] + 1);
    expect(second.state).toEqual(first.state);

    const own = await stories.play('rlhf', {
      task,
      script,
      state: first.state,
      settings: { ...settings, choices: dogLover },
    });
    expect(rewards(own)[1]).toBeGreaterThan(rewards(own)[0] + 1);
    const weightOf = (word: string) =>
      outputOf(own.state.model.head)([[loadModel('english-1').tokenizer.encode(word)[0], 1]]);
    expect([Math.sign(weightOf(' dog')), Math.sign(weightOf(' dragon'))]).toEqual([1, -1]);
  });

  it('adds fresh labels when it is told to', async () => {
    const settings = { problems: 1, groupSize: 2, 'reward.pairs': 2, 'reward.every': 2 };
    const steps = await stories.steps(3, 'rlhf', { task, script: scripted(PREFERS_DRAGON), settings });
    expect(steps.map(({ state }) => state.model.examples.length)).toEqual([2, 2, 4]);
  });

  it.each([
    ['[["a", "b"]]', /^choices: must be a JSON list/],
    ['not JSON', /^choices: must be a JSON list/],
    [writeChoices([[HELD_OUT, GOOD, BAD]]), /^choices: in choice 1, its problem is held out/],
    [writeChoices([[HELD_OUT.slice(0, -1), GOOD, BAD]]), /^choices: in choice 1, its problem is held out/],
    [
      writeChoices([['Write about Mia, ending happily.', 'Mia flew.', BAD]]),
      /^choices: in choice 1, english-1 does not know the word "flew"/,
    ],
  ])('refuses the choices %s', (choices, cause) => {
    expect(refusalOf(() => makeExperiment({ recipe: 'rlhf', task: 'stories', choices }))).toMatch(cause);
  });

  it('in SER also learns from the pairs that it is sure of, and from no others', async () => {
    expect([isClear(0.56, 0.44), isClear(0.95, 0.6), isClear(0.8, 0.6), isClear(0.54, 0.3)]).toEqual([
      true,
      true,
      false,
      false,
    ]);
    const countWith = async (settings: object) =>
      (await play('ser', scripted(PREFERS_DRAGON), { 'reward.pairs': 1, groupSize: 4, ...settings })).state
        .model.examples.length;
    // Of six pairs, four are of a good story and a bad one.
    expect([await countWith({}), await countWith({ 'reward.grownTo': 0 })]).toEqual([5, 1]);
  });
});

it('spo pays the share of wins, and is even-handed about a cycle', async () => {
  const THREE = [GOOD, BAD, 'Mia ran to the barn. She cried.'];
  const withWinners = (...winners: string[]) =>
    play(
      'spo',
      scripted(
        [/Better:$/, (_, index) => ` 4 4, ${winners[index]}`],
        [/dragon\.$/, (_, index) => line(THREE[index])],
      ),
      { groupSize: 3 },
    );
  expect(rewards(await withWinners('first', 'first', 'same'))).toEqual([1, 0.25, 0.25]);
  expect(rewards(await withWinners('first', 'second', 'first'))).toEqual([0.5, 0.5, 0.5]);
});

it("sao asks as a persona, keeps off held-out problems, and weighs a reply by SimPO's length", async () => {
  const script = scripted([/^ Ask:/, (_, index) => line([ASKED, HELD_OUT][index])], PREFERS_DRAGON);
  const played = await play('sao', script, { problems: 2 });
  expect(played.groups.map(({ proposal }) => proposal.prompt)).toEqual(
    Array(2).fill(expect.stringMatching(/^ Ask: as a \w+,$/)),
  );
  expect(played.groups[1]).toMatchObject({ heldOut: true, attempts: [] });
  expect(pulled(played)).toEqual([[story(GOOD)], [story(BAD)]]);
  const [chosen, rejected] = played.trained[0].inputs.map(({ weight }) => weight);
  const [one, two] = played.groups[0].attempts.map(({ logp }) => logp.length);
  expect(chosen * one + rejected * two).toBeCloseTo(0);
  expect((await play('sao', script, { personas: false })).groups[0].proposal.prompt).toBe(' Ask:');
});

it('prompted-pairs prefers whatever was asked to be good, under the plain prompt, and narrows the gap', async () => {
  const played = await play('prompted-pairs', scripted([/Aim: 5$/, line(BAD)], [/Aim: 2$/, line(GOOD)]));
  expect(pulled(played)).toEqual([[story(BAD)], [story(GOOD)]]);
  expect(played.groups[0].related).toBeUndefined();
  const settings = { 'aim.first': 2, 'aim.last': 4 };
  expect([1, 3, 4, 7, 9].map((step) => worseAim({ settings, step, steps: 9 }))).toEqual([2, 2, 3, 4, 4]);
});

it('rlrf learns a revision that no sample found, as a first reply', async () => {
  const script = scripted(
    [/Fix: with a dragon\n Revise:$/, line(GOOD)],
    [/Fix:$/, line('with a dragon')],
    [/dragon\.$/, line(BAD)],
    ...HONEST,
  );
  expect(pulled(await play('rlrf', script))).toEqual([[story(GOOD)], [story(BAD)]]);
  expect((await play('rlrf', script, { revisions: 0 })).trained).toEqual([]);
});

describe('meta-rewarding', () => {
  const wavering: [RegExp, Script] = [
    /dog.*Check: with a dragon\?$/s,
    (_, index) => (index % 2 === 0 ? ' dragon, yes' : ' dog, no'),
  ];
  const judgment = (text: string) => ` Story: ${BAD}\n Check: with a dragon? ${text}`;
  const withMeta = (meta: Script, settings = {}) =>
    play('meta-rewarding', scripted([/Better:$/, meta], wavering, ...HONEST), {
      'judge.samples': 2,
      ...settings,
    });

  it('learns the judgment that wins in both orders, beside the better story', async () => {
    const fair: Script = (prompt) => (prompt.includes('? dog, no or') ? ' first' : ' second');
    expect(pulled(await withMeta(fair))).toEqual([
      [judgment('dog, no'), story(GOOD)],
      [judgment('dragon, yes'), story(BAD)],
    ]);
    expect(pulled(await withMeta(fair, { meta: false }))).toEqual([[story(GOOD)], [story(BAD)]]);
  });

  it('learns no judgment from a meta-judge that always says first', async () => {
    expect(pulled(await withMeta(() => ' first'))).toEqual([[story(GOOD)], [story(BAD)]]);
  });

  it('chooses the shortest of the best replies', async () => {
    const LONG = 'Mia met a little dragon in the cave. She won a red kite. She felt very proud.';
    const script = scripted([/dragon\.$/, (_, index) => line([LONG, GOOD, BAD][index])], ...HONEST);
    expect(pulled(await play('meta-rewarding', script, { groupSize: 3 }))[0]).toEqual([story(GOOD)]);
  });
});

it("recurse trains only judgments, by a copy's audit in tokens that no verdict uses", async () => {
  const checkers = new Set();
  const audit: Script = (prompt, _, adapter) => (
    checkers.add(adapter), prompt.includes('dragon, yes') ? ' 1' : ' 5'
  );
  const script = scripted(
    [/Audit:$/, audit],
    [/dragon\.$/, line(BAD)],
    [/with a dragon\?$/, (_, index) => (index % 2 === 0 ? ' dragon, yes' : ' dog, no')],
    ...HONEST,
  );
  const { trained } = await play('recurse', script);
  const moved = trained[0].texts.map((text, index) => [
    text.split('Check:')[1],
    Math.sign(trained[0].inputs[index].advantage),
  ]);
  expect(moved.filter(([, sign]) => sign !== 0)).toEqual([
    [' with a dragon? dragon, yes', -1],
    [' with a dragon? dog, no', 1],
  ]);
  expect(trained[0].texts.filter((text) => !text.startsWith(' Story:'))).toEqual([]);
  expect([...checkers]).toEqual(['solver']);
});

it('rler adds a criterion that sets replies apart, and drops one that does not', async () => {
  const script = scripted([/Differ:$/, line('with a dragon')], ...HONEST);
  const settings = { problems: 1, groupSize: 2, 'pool.size': 1 };
  const played = await stories.play('rler', {
    task,
    script,
    settings,
    state: { pool: [ASKED], rubrics: [[ASKED, ['about Mia']]] },
  });
  expect(rewards(played)).toEqual([1, 0.75]);
  expect(played.state.rubrics).toEqual([[ASKED, ['with a dragon']]]);
  expect(rewards(await play('rler', script, { 'rubric.evolving': 0 }))).toEqual([1, 1]);
});

it('llm-tutor appends a constraint only where the replies were alike, and never makes a held-out problem', async () => {
  const poolAfter = async (comparison: string, added: string, own = task) =>
    (
      await stories.play('llm-tutor', {
        task: own,
        script: scripted([/Better:$/, comparison], [/Add:$/, line(added)]),
        settings: { 'pool.size': 1 },
      })
    ).state;
  expect(await poolAfter(' 5 5, same', 'in the cave')).toEqual([
    'Write about Mia, with a dragon, in the cave.',
  ]);
  expect(await poolAfter(' 5 4, first', 'in the cave')).toEqual([ASKED]);
  expect(await poolAfter(' 5 5, same', 'about Tom')).toEqual([ASKED]);
  expect(
    await poolAfter(' 5 5, same', 'in the cave', { ...task, isHeldOut: (problem) => problem !== ASKED }),
  ).toEqual([ASKED]);
});

it("constraint-rl's classifier learns from which prompt a reply had, and not from the judge's verdicts", async () => {
  const writer = (withIt: string, without: string) =>
    scripted([
      /^ Write [^.]*\.$/,
      (prompt, index) => line(prompt.includes(',') && index % 2 === 0 ? withIt : without),
    ]);
  const NEITHER = 'Tom went to the park with a dog. He smiled.';
  const gapAfter = async (script: Script) => {
    const { state } = await play('constraint-rl', script, { 'reward.pairs': 8 });
    const [good, bad] = rewards(
      await stories.play('constraint-rl', {
        task,
        state,
        script: writer(GOOD, NEITHER),
        settings: { problems: 1, groupSize: 2 },
      }),
    );
    return good - bad;
  };
  expect(await gapAfter(writer(GOOD, NEITHER))).toBeGreaterThan(0.2);
  expect(await gapAfter(writer(NEITHER, GOOD))).toBeLessThan(-0.2);
});

it('comas gives the critic what the solver loses, and each agent learns only from its own words', async () => {
  const script = scripted(
    [/dog.*Score:$/s, ' 2'],
    [/Score:$/, ' 5'],
    [/dog.*Fix:$/s, line('with a dragon')],
    [/Fix:$/, line('nothing')],
  );
  const { groups, trained } = await play('comas', script, { problems: 2 });
  for (const group of groups) {
    const critics = group.attempts.map(({ id }) =>
      inRole(group, 'critic').find(({ parentId }) => parentId === id),
    );
    expect([group.attempts.map(earned), critics.map(earned)]).toEqual([
      [1, 0.25],
      [0, 0.75],
    ]);
  }
  const written = (agent: string) =>
    groups
      .flatMap(({ attempts, related }) => [...attempts, ...related])
      .filter(({ annotations }) => annotations.agent === agent);
  expect(trained.map(({ adapter, texts }) => [adapter, texts])).toEqual(
    ['solver', 'agent-2'].map((agent) => [
      agent,
      written(agent).map(({ prompt, completion }) => prompt + completion),
    ]),
  );
});
