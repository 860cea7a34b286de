/** SAO (arXiv 2510.06652): the model asks as one persona after another, answers twice, ranks its answers, and learns by SimPO. */
import { range } from '../../graph/arrays.ts';
import { Random } from '../../graph/random.ts';
import { simpo } from '../../learn/preference-loss.ts';
import { arxiv, CHALLENGER, type Context, defineRecipe, SOLVER } from '../recipe.ts';
import type { Group, PhaseReport } from '../rollout.ts';
import { choiceSetting, numberSetting, switchSetting, type ValuesOf } from '../settings.ts';
import { readProposal, rollOut, uniformProblems } from '../shared/sampling.ts';
import { consult } from './shared/consult.ts';
import { learnFromPairs, PAIR_METRICS, pairDefaults, pairSettings } from './shared/pairs.ts';
import { guidedJudge, judgeIn, judgeSettings, validateGuide } from './shared/rubrics.ts';
import { compareAll, matchesIn, paidByWins } from './shared/scoring.ts';

const settings = {
  ...pairSettings,
  ...judgeSettings,
  source: choiceSetting(['challenger', 'frozen', 'uniform'], {
    title: 'Problems come from',
    description: "The solver itself (challenger), the frozen base, or the task's own generator (uniform).",
  }),
  personas: switchSetting({
    title: 'Ask as a persona',
    description: 'Without one, the model asks for whatever comes to its mind first.',
  }),
  'pairs.lead': numberSetting(0, 100, {
    title: 'Target margin γ',
    description: "SimPO wants the chosen reply's reward to lead by this much.",
  }),
};
type SaoContext = Context<ValuesOf<typeof settings>>;

async function askAsPersonas(context: SaoContext): Promise<Group[]> {
  const { settings, key } = context;
  if (settings.source === 'uniform') return uniformProblems(context, settings.problems);
  const { ask, personas } = guidedJudge(context);
  const random = new Random(key('personas'));
  const askers = range(settings.problems).map((row) => ({
    row,
    parentId: null,
    persona: settings.personas ? random.pick(personas) : null,
  }));
  const adapter = settings.source === 'challenger' ? SOLVER : null;
  const asked = await consult(context, askers, {
    adapter,
    role: CHALLENGER,
    query: ({ persona }) => ask(persona),
  });
  return asked.map(({ rollout }) => readProposal(context, rollout));
}

async function* saoStep(context: SaoContext): AsyncGenerator<PhaseReport, void> {
  const { settings } = context;
  const groups = yield* rollOut(context, await askAsPersonas(context));
  const compared = await compareAll(context, guidedJudge(context), matchesIn(groups), judgeIn(context));
  yield* learnFromPairs(context, paidByWins(groups, compared), {
    objective: simpo(settings['pairs.beta'], settings['pairs.lead']),
  });
}

export default defineRecipe({
  id: 'sao',
  title: 'SAO',
  summary:
    'The model makes all of its own data. It asks for something as a persona would, answers twice, and learns to prefer the answer that it ranks higher.',
  paper: arxiv('2510.06652', 'Aligning Large Language Models via Fully Self-Synthetic Data'),
  afterDescription: true,
  departures: [
    'There are 16 personas, and each is one word.',
    'Each step makes fresh pairs and takes one update on them. The paper makes all of its data first.',
  ],
  family: 'judges',
  parts: { problems: 'solver', reward: 'judge', learners: 'solver', update: 'preference' },
  phases: {
    propose: 'It asks, as a persona',
    solve: 'It answers twice',
    score: 'It ranks the two',
    update: 'SimPO',
  },
  idea: 'propose',
  trial: { task: 'stories' },
  claim: {
    sentence: 'Personas make a model ask for more varied things, and so it learns more from itself.',
    because:
      'Left to itself the base asks about the commonest words, which are the ones that it already heeds. The run is short, since in a long one it learns from those too.',
    situation: { task: 'stories', tokens: 9000 },
    seeds: 8,
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'asking with no persona', settings: { personas: false } },
  },
  needs: ['judging'],
  labelFree: true,
  settings,
  defaults: (tuned) => ({
    ...pairDefaults(tuned),
    problems: 32,
    groupSize: 2,
    rubric: '',
    judge: 'solver' as const,
    source: 'challenger' as const,
    personas: true,
    'pairs.beta': 10,
    'pairs.lead': 3,
  }),
  validate: validateGuide,
  metrics: PAIR_METRICS,
  step: saoStep,
});
