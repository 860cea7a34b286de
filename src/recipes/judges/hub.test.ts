/** The same recipes on a model that reads ordinary text, with a user's prompts and rubric. */
import { describe, expect, it, vi } from 'vitest';
import { attach, attachmentsOf } from '../../custom/attachments.ts';
import { ownProblemsBase } from '../../custom/outlines.ts';
import { makeExperiment } from '../../experiment/experiment.ts';
import { range } from '../../graph/arrays.ts';
import { Session } from '../../library/session.ts';
import { fitModel } from '../../run/fit.ts';
import { ENGLISH_BASES } from '../../tasks/english/index.ts';
import { RECIPES } from '../../testing/all-recipes.ts';
import { testRuntime } from '../../testing/graphs.ts';
import { refusalOf } from '../../testing/refusals.ts';
import { modelFrom, textModelFiles } from '../../testing/text-models.ts';
import { suits } from '../recipe.ts';
import { compareAll } from './shared/scoring.ts';

const CHAT = await modelFrom(textModelFiles('qwen2', undefined, 1024));
const RUBRIC = 'It names a colour';
const file = attach(
  'prompts.csv',
  Buffer.from(
    `prompt\n${range(40)
      .map((index) => `Tell of cat ${index}.`)
      .join('\n')}`,
  ),
);

/** What a model that understood would answer. The tiny one has random weights. */
function answerTo(prompt: string, index: number): string {
  if (prompt.includes('Answer Yes or No')) return prompt.includes('Reply: red') ? 'Yes' : 'No';
  if (prompt.endsWith('I give it a ')) return prompt.includes('Reply: red') ? '5' : '2';
  if (/(Reply|Judge) $/.test(prompt)) return prompt.includes('Reply 1: red') ? '1' : '2';
  return index % 2 === 0 ? 'red' : 'no idea';
}

describe.each(RECIPES.filter((recipe) => recipe.family === 'judges' && suits(recipe, ownProblemsBase)))(
  '$id',
  (recipe) => {
    it('asks the prompts as they were written, judges by the rubric, and takes a step', async () => {
      const own = Object.entries({ rubric: RUBRIC, 'reward.pairs': 2, 'pool.size': 2, groupSize: 2 }).filter(
        ([key]) => key in recipe.settings,
      );
      const given = {
        recipe: recipe.id,
        task: 'own-problems',
        data: file.value,
        'data.question': 'prompt',
        'data.replyTokens': 8,
        problems: 2,
      };
      const session = await Session.open(
        {
          experiment: makeExperiment({ ...given, ...Object.fromEntries(own) }),
          attachments: attachmentsOf(file),
        },
        { openModel: async () => CHAT, openRuntime: async () => testRuntime() },
      );
      const prompts: string[] = [];
      vi.spyOn(session.run.engine, 'sample').mockImplementation(async (_, requests) =>
        requests.map(({ prompt }, index) => {
          prompts.push(CHAT.tokenizer.decode(prompt));
          const tokens = CHAT.tokenizer.encodeContinuation(answerTo(prompts.at(-1), index));
          return { tokens, logp: tokens.map(() => -0.1), entropy: tokens.map(() => 0.1) };
        }),
      );
      const { metrics } = await session.run.completeStep();
      await session.dispose();
      expect(prompts[0]).toMatch(
        /^<\|start\|>user\nTell of cat \d+\.(<\|end\|>|\n\nA good reply|\n\nPut your)/,
      );
      // RLSF alone needs a final answer, and so asks for one.
      expect(prompts[0].includes('boxed')).toBe(recipe.id === 'rlsf');
      expect(prompts.some((prompt) => prompt.includes(RUBRIC))).toBe('rubric' in recipe.settings);
      expect(metrics['judge/score']).toBeGreaterThan(0);
      expect(metrics).toHaveProperty('solver/grad_norm');
      expect(metrics).not.toHaveProperty('judge/truth');
    });
  },
);

it.each(ENGLISH_BASES)('refuses $task.id, whose roles are in the words of english-1', (base) => {
  expect(refusalOf(() => fitModel(base, 'tiny', CHAT))).toMatch(/^model: "tiny" cannot play .* english-1$/);
});

it('finds no winner where a judge always picks the first reply, and one where it is surer in one order', async () => {
  const { format } = fitModel(ownProblemsBase, 'tiny', CHAT);
  const winnerIf = async (sureOfRed: number) => {
    const sample = async (_, requests) =>
      requests.map(({ prompt }) => {
        const chance = CHAT.tokenizer.decode(prompt).includes('Reply 1: red') ? sureOfRed : 0.7;
        return { tokens: CHAT.tokenizer.encodeContinuation('1'), logp: [Math.log(chance)], entropy: [0] };
      });
    const reply = { row: 0, parentId: 'a', problem: 'Why?', reply: 'red' };
    const sampler = { format, tokenizer: CHAT.tokenizer, policy: { sample }, key: () => 0 };
    const [{ reading }] = await compareAll(
      sampler,
      format.judging,
      [{ ...reply, rival: { ...reply, reply: 'no idea' } }],
      null,
    );
    return reading.winner;
  };
  expect(await Promise.all([0.7, 0.9, 0.5].map(winnerIf))).toEqual(['same', 'first', 'second']);
});

it('lists the constraints that a tutor adds, and stops at three', () => {
  const { harden, listed } = fitModel(ownProblemsBase, 'tiny', CHAT).format.judging;
  const harder = ['rhyme', 'be short', 'be kind'].reduce(
    (problem, added) => harden(problem).read(` ${added}\nmore`),
    'Why?',
  );
  expect(listed(harder)).toEqual([
    'The reply must also rhyme',
    'The reply must also be short',
    'The reply must also be kind',
  ]);
  expect(harden(harder)).toBeNull();
});

it('refuses, before the run, a question that leaves no room for a judge', async () => {
  const long = attach(
    'long.csv',
    Buffer.from(
      `prompt\n${range(40)
        .map((index) => `${'z'.repeat(700)} ${index}`)
        .join('\n')}`,
    ),
  );
  const open = (recipe: string) =>
    Session.open(
      {
        experiment: makeExperiment({
          recipe,
          task: 'own-problems',
          data: long.value,
          'data.question': 'prompt',
        }),
        attachments: attachmentsOf(long),
      },
      { openModel: async () => CHAT, openRuntime: async () => testRuntime() },
    );
  await expect(open('spo')).rejects.toThrow(/two replies with their judging 656/);
  await (await open('ttrl')).dispose();
});
