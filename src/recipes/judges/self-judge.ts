/** Self-judging (arXiv 2505.08827): to check an answer is easier than to find one, so the model's own verdict is the reward. */
import { verdictOf } from '../../model/judging.ts';
import { arxiv, type Context, defineRecipe } from '../recipe.ts';
import type { PhaseReport } from '../rollout.ts';
import type { ValuesOf } from '../settings.ts';
import { PLAIN_GRPO, UNTRAINED } from '../shared/controls.ts';
import { forRewards, practiceSettings, verifiedDefaults } from '../shared/hyperparameters.ts';
import { FROM_GENERATOR } from '../shared/phrases.ts';
import { rollOut } from '../shared/sampling.ts';
import { learn } from '../shared/training.ts';
import { about, consult, JUDGE, repliesIn, withHeard, withJudgments } from './shared/consult.ts';
import { judgeIn, judgeSettings } from './shared/rubrics.ts';

const settings = { ...practiceSettings, judge: judgeSettings.judge };

async function* selfJudgeStep(
  context: Context<ValuesOf<typeof settings>>,
): AsyncGenerator<PhaseReport, void> {
  const groups = yield* rollOut(context);
  // The judge is shown the answer as it was read, and nothing else that the solver wrote, which could sway it.
  const verdicts = await consult(context, repliesIn(groups), {
    adapter: judgeIn(context),
    role: JUDGE,
    temperature: 0,
    query: ({ problem, reply }) => verdictOf(context.format)(problem, reply),
  });
  const judged = withJudgments(withHeard(groups, verdicts), (attempt) => {
    const accepted = about(verdicts, attempt)[0]?.reading ?? null;
    return { terms: [{ name: 'accepted', value: Number(accepted) }], annotations: { accepted } };
  });
  yield* learn(context, judged);
}

export default defineRecipe({
  id: 'self-judge',
  title: 'Self-judging',
  summary:
    'Some answers are much easier to check than to find. So the model says whether each of its answers is right, with no reference, and that verdict is the reward.',
  paper: arxiv('2505.08827', 'RLSR: Reinforcement Learning from Self Reward'),
  afterDescription: true,
  departures: [
    "Problems come from the task's generator. The paper also has the model write integrals.",
    'The base was pretrained to check a working, and gives its verdict with no prompt to tune.',
  ],
  family: 'judges',
  parts: { problems: 'generator', reward: 'judge', learners: 'solver', update: 'group' },
  phases: { ...FROM_GENERATOR, score: 'The base says right or wrong', update: 'GRPO' },
  idea: 'score',
  trial: { task: 'countdown-judged' },
  claim: {
    sentence: "Where checking is easier than solving, a model's own verdicts are enough to learn from.",
    because: 'To find a working takes a search, and to check one takes only arithmetic.',
    situation: { task: 'countdown-judged', tokens: 100_000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: UNTRAINED,
    beside: [PLAIN_GRPO],
  },
  needs: ['verdicts'],
  labelFree: true,
  settings,
  defaults: (tuned) => ({ ...verifiedDefaults(tuned), judge: 'base' as const }),
  validate: forRewards('binary'),
  step: selfJudgeStep,
});
