/** Only-prompting self-rewarding (arXiv 2409.17534): ask for a good reply and for a worse one, and nobody need judge. */
import { type Judging, TOP_SCORE } from '../../model/judging.ts';
import { arxiv, type Context, defineRecipe, SOLVER } from '../recipe.ts';
import { type Attempt, annotated, type Group, type PhaseReport } from '../rollout.ts';
import { type ValuesOf, wholeSetting } from '../settings.ts';
import { complete, isOpen, submitProblems, uniformProblems } from '../shared/sampling.ts';
import { ONLINE_PAIRS, SELF_REWARDING } from './shared/cards.ts';
import { asAttempt, learnFromPairs, PAIR_METRICS, pairDefaults, pairSettings } from './shared/pairs.ts';
import { guidedJudge, rubricSetting, validateGuide } from './shared/rubrics.ts';

const rejectedScore = (when: string): ReturnType<typeof wholeSetting> =>
  wholeSetting(1, TOP_SCORE - 1, {
    title: `Score to ask of the worse reply, at ${when}`,
    description: `The better is always asked to score ${TOP_SCORE}. As the gap narrows, the pairs get harder to tell apart.`,
  });

const { groupSize: _groupSize, ...onePair } = pairSettings;
const settings = {
  ...onePair,
  ...rubricSetting,
  'aim.first': rejectedScore('first'),
  'aim.last': rejectedScore('last'),
};
type AimedContext = Context<ValuesOf<typeof settings>>;

/** Each score in the range gets an equal part of the run. */
export function worseAim({ settings, step, steps }: AimedContext): number {
  const [first, last] = [settings['aim.first'], settings['aim.last']];
  const stages = Math.abs(last - first) + 1;
  return first + Math.sign(last - first) * Math.min(stages - 1, Math.floor((stages * (step - 1)) / steps));
}

async function aimedAt(
  context: AimedContext,
  { aimed }: Judging,
  groups: readonly Group[],
  score: number,
): Promise<Attempt[]> {
  const problems = groups.filter(isOpen).map(({ problem }) => problem);
  const requests = problems.map((problem) => ({
    prompt: aimed(problem, score),
    maxTokens: context.format.maxTokens(problem),
    count: 1,
  }));
  const written = await complete(context, SOLVER, requests, { role: SOLVER, purpose: `aim ${score}` });
  // The pair is learnt under the plain prompt, in which no score is asked for.
  return written.flat().map((each, row) => ({
    ...annotated(asAttempt(context, problems[row] ?? '', each), { judged: score / TOP_SCORE }),
    terms: [{ name: 'asked for', value: score / TOP_SCORE, working: `${score} of ${TOP_SCORE}` }],
  }));
}

async function* promptedStep(context: AimedContext): AsyncGenerator<PhaseReport, void> {
  const proposed = yield* submitProblems(context, uniformProblems(context, context.settings.problems));
  const judging = guidedJudge(context);
  const better = await aimedAt(context, judging, proposed, TOP_SCORE);
  const worse = await aimedAt(context, judging, proposed, worseAim(context));
  const groups = proposed.map((group) =>
    isOpen(group) ? { ...group, attempts: [...better.splice(0, 1), ...worse.splice(0, 1)] } : group,
  );
  yield { phase: 'solve', groups };
  yield* learnFromPairs(context, groups);
}

export default defineRecipe({
  id: 'prompted-pairs',
  title: 'Prompted pairs',
  summary:
    'A small model is a poor judge, so do without one: ask it for a reply that deserves the top score, and for one that deserves less. The first is taken to be better, and the gap narrows as it learns.',
  paper: arxiv(
    '2409.17534',
    'Just Say What You Want: Only-prompting Self-rewarding Online Preference Optimization',
  ),
  afterDescription: true,
  departures: [ONLINE_PAIRS, 'Scores go from 1 to 5, and the base was pretrained to write to a score.'],
  family: 'judges',
  parts: { problems: 'generator', reward: 'prompt', learners: 'solver', update: 'preference' },
  phases: {
    propose: "The task's generator",
    solve: 'Asked for a good reply, and a worse',
    score: 'Nobody reads either',
    update: 'DPO',
  },
  idea: 'solve',
  trial: { task: 'stories' },
  claim: {
    sentence: 'For a small model, pairs that are asked for teach more than pairs that it judges.',
    because: 'The base writes better when told to, and is only a middling judge of a whole story.',
    situation: { task: 'stories', tokens: 15_000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: SELF_REWARDING,
    seen: 'Both improved the base, but judged pairs did far more. To ask for a top score makes this base only a little better, so many of the pairs are not in order.',
  },
  needs: ['judging'],
  labelFree: true,
  settings,
  defaults(tuned) {
    const { groupSize: _size, ...usual } = pairDefaults(tuned);
    return { ...usual, problems: 32, rubric: '', 'aim.first': 2, 'aim.last': 4 };
  },
  validate: validateGuide,
  metrics: PAIR_METRICS,
  step: promptedStep,
});
