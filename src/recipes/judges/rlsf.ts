/** RLSF (arXiv 2507.21931): rank replies by how sure the frozen model was of their answers, and learn that ranking. */
import { at, range } from '../../graph/arrays.ts';
import { portableExp } from '../../graph/portable-math.ts';
import { mean } from '../../learn/statistics.ts';
import type { Scores } from '../../model/policy.ts';
import { arxiv, type Context, defineRecipe, type Sampler } from '../recipe.ts';
import type { Attempt, PhaseReport } from '../rollout.ts';
import { UNTRAINED } from '../shared/controls.ts';
import { rollOut, uniformProblems } from '../shared/sampling.ts';
import { withJudgments } from './shared/consult.ts';
import {
  learnFromPairs,
  PAIR_METRICS,
  type PairSettings,
  pairDefaults,
  pairSettings,
} from './shared/pairs.ts';

/** The places, among an attempt's tokens, of the last mention of its answer. If it is not spelt out, all of them. */
function answerSpan(
  { tokenizer }: Pick<Sampler, 'tokenizer'>,
  { episode, completion, answer }: Attempt,
): number[] {
  const { tokens } = at(episode, -1);
  const start = completion.lastIndexOf(answer ?? '');
  const ends = range(tokens.length + 1).map((count) => tokenizer.decode(tokens.slice(0, count)).length);
  return range(tokens.length).filter(
    (place) => start < 0 || (at(ends, place + 1) > start && at(ends, place) < start + (answer ?? '').length),
  );
}

/** Over those places, the mean lead of the token that was written over the likeliest other. From −1 to 1. */
function disparity({ logp, topLogp }: Scores<'logp' | 'topLogp'>, span: readonly number[]): number {
  return mean(
    span.map((place) => {
      const [own, first, second] = [at(logp, place), at(topLogp, 2 * place), at(topLogp, 2 * place + 1)];
      return portableExp(own) - portableExp(own >= first ? second : first);
    }),
  );
}

async function* rlsfStep(context: Context<PairSettings>): AsyncGenerator<PhaseReport, void> {
  const groups = yield* rollOut(context, uniformProblems(context, context.settings.problems), {
    adapter: null,
  });
  const attempts = groups.flatMap((group) => group.attempts);
  const scores = await context.policy.score(
    null,
    attempts.map(({ episode }) => episode),
    ['logp', 'topLogp'],
    2,
  );
  const judged = withJudgments(groups, (attempt) => {
    const lead = disparity(at(scores, attempts.indexOf(attempt)), answerSpan(context, attempt));
    return { terms: [{ name: 'confidence', value: (1 + lead) / 2 }] };
  });
  yield* learnFromPairs(context, judged);
}

export default defineRecipe({
  id: 'rlsf',
  title: 'RLSF',
  summary:
    'The frozen model answers several times, and its replies are ranked by how sure it was of the answer itself. The solver learns that ranking as a preference.',
  paper: arxiv(
    '2507.21931',
    'Post-Training Large Language Models via Reinforcement Learning from Self-Feedback',
  ),
  afterDescription: true,
  departures: [
    "Replies are sampled, where the paper branches on the first token and is then greedy. So a token's lead may be negative.",
    'It learns by DPO, with no reward model.',
    'A reply here has next to no reasoning before its answer.',
  ],
  family: 'judges',
  parts: { problems: 'generator', reward: 'confidence', learners: 'solver', update: 'preference' },
  phases: {
    propose: "The task's generator",
    solve: 'The frozen base answers',
    score: 'How sure was it of the answer?',
    update: 'DPO',
  },
  idea: 'score',
  trial: { task: 'reading' },
  claim: {
    sentence:
      "Preferring the replies in which it was surest of the answer makes a model's answers more accurate.",
    because: 'The base is right more often than not, and hesitates on the questions that it gets wrong.',
    situation: { task: 'reading', tokens: 15_000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: UNTRAINED,
    seen: "Accuracy fell a little. The base is surest of the answer in the passage's last sentence, right or wrong, so its confidence points to its habit.",
  },
  needs: ['rubrics', 'single-answer'],
  labelFree: true,
  settings: pairSettings,
  defaults: pairDefaults,
  metrics: PAIR_METRICS,
  step: rlsfStep,
});
