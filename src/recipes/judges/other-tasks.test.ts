/** The ideas of the recipes that are made for reading and for countdown, with the model's words scripted. */
import { afterAll, describe, expect, it } from 'vitest';
import { countdownJudgedBase } from '../../tasks/countdown/judged.ts';
import { readingBase } from '../../tasks/english/index.ts';
import { line, pulled, rewards, scripted } from '../../testing/judges.ts';
import { harnessFor } from '../../testing/recipes.ts';
import { earned } from '../shared/rewards.ts';

const [reading, countdown] = [readingBase, countdownJudgedBase].map(harnessFor);
afterAll(() => Promise.all([reading, countdown].map(({ engine }) => engine.dispose())));

describe('on a passage', () => {
  const PASSAGE = 'Mia has a fox in the park. Tom has a cat in the barn.';
  const own = {
    ...readingBase.task,
    generate: () => `${PASSAGE} What does Mia have?`,
    isHeldOut: () => false,
  };

  it('rlsf ranks by the confidence of the answer alone', async () => {
    // The first reply is by far the less likely as a whole, but its answer is the one that the base is sure of.
    const replies = ['Mia has has the fox.', 'Mia has the desert.'];
    const played = await reading.play('rlsf', {
      task: own,
      script: (_, index) => line(replies[index]),
      settings: { problems: 1, groupSize: 2 },
    });
    expect(pulled(played).map(([text]) => text.split('? ')[1].trim())).toEqual(replies);
    expect(rewards(played)[0]).toBeGreaterThan(0.6);
    expect(rewards(played)[1]).toBeLessThan(0.4);
  });

  it('scope neither grades nor pays for a question whose rubric is a guess', async () => {
    const script = scripted([
      /Ask:$/,
      (_, index) => line(['Where is the fox?', 'Who is in the park?'][index]),
    ]);
    const { groups } = await reading.play('scope', { task: own, script, settings: { problems: 2 } });
    expect(groups.map(({ proposal }) => proposal.terms[0].name)).toEqual(['difficulty', 'no rubric']);
    expect(groups[1].skipped).toBeDefined();
    expect(groups[1].attempts.filter(({ annotations }) => 'judged' in annotations)).toEqual([]);
  });

  it("scope grades by the frozen base's rubric, and pays the challenger for a half", async () => {
    const judges = new Set();
    const script = scripted(
      [/Ask:$/, (_, index) => line(['Where is Mia?', 'Where is Tom?', 'Where is the owl?'][index])],
      [/Rubric:$/, (_, __, adapter) => (judges.add(adapter), line('says barn'))],
      [/Where is Mia\?$/, (_, index) => line(`Mia is in the ${index % 2 === 0 ? 'park' : 'barn'}.`)],
      [/Where is Tom\?$/, line('Tom is in the barn.')],
      [/Check: says barn\?$/, (prompt) => (prompt.startsWith(' Note: barn') ? ' barn, yes' : ' park, no')],
    );
    const played = await reading.play('scope', {
      task: own,
      script,
      settings: { problems: 3, groupSize: 2 },
    });
    expect(rewards(played)).toEqual([0, 1]);
    expect(played.groups.map(({ proposal }) => earned(proposal))).toEqual([1, 0, -1]);
    expect(played.groups[1].skipped).toBeDefined();
    expect([...judges]).toEqual([null]);
    expect(played.trained.map(({ adapter }) => adapter)).toEqual(['solver', 'challenger']);
  });
});

it("self-judge pays the base's verdict, even where that is wrong", async () => {
  const own = { ...countdownJudgedBase.task, generate: () => '2 3 = 6', isHeldOut: () => false };
  const script = scripted(
    [/^\?/, (_, index) => [' 2*3=6.', ' 2+3=6.'][index]],
    [/\*/, ' no'],
    [/\+/, ' yes'],
  );
  const played = await countdown.play('self-judge', {
    task: own,
    script,
    settings: { problems: 1, groupSize: 2 },
  });
  expect(rewards(played)).toEqual([0, 1]);
  expect(played.groups[0].attempts.map(({ correct }) => correct)).toEqual([true, false]);
});
