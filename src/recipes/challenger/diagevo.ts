/** DiagEvo (arXiv 2609.00768), with a rule in place of its diagnosing model; `departures` has the rest. */
import { z } from 'zod';
import { at, range } from '../../graph/arrays.ts';
import { Random } from '../../graph/random.ts';
import { mean, total } from '../../learn/statistics.ts';
import { isAheadBy, objectionTo } from '../../learn/votes.ts';
import {
  CHALLENGER,
  CHALLENGER_DEFAULTS,
  challengerSettings,
  createPlayers,
  propose,
  trainChallenger,
} from '../parts/challenger.ts';
import { R_ZERO } from '../parts/controls.ts';
import { pairingObjection } from '../parts/objective.ts';
import { STRONG_PULL } from '../parts/phrases.ts';
import { compared, conclude, labelFreeDefaults, pose } from '../parts/practice.ts';
import { solverSettings, trainSolver } from '../parts/solver.ts';
import { variantsOf } from '../parts/variants.ts';
import { earned } from '../parts/verdicts.ts';
import { bandObjection, byMajority, rewardSplitVotes, unlessVote, voteBand } from '../parts/voting.ts';
import { arxiv, type Context, labelFreeRecipe } from '../recipe.ts';
import { numberSetting } from '../settings.ts';
import type { Group } from '../trace.ts';

const MASTERED = 0.7;
const FADE = 0.5;
const MOST_CAUSES = 128;

const causeSchema = z.object({ cause: z.string(), failures: z.number().min(0), problem: z.string() });
type Cause = z.infer<typeof causeSchema>;

const failuresIn = (memory: readonly Cause[]): number => total(memory.map(({ failures }) => failures));

export const diagevo = labelFreeRecipe({
  id: 'diagevo',
  title: 'DiagEvo',
  summary:
    'R-Zero with a memory: failures are filed by cause, and the challenger aims at the causes that are not yet mastered. A label is trusted only if it is well ahead of the runner-up.',
  paper: arxiv('2609.00768', 'DiagEvo: Diagnosis-Guided Self-Evolution via Hierarchical Error Memory'),
  afterDescription: true,
  departures: [
    "No model diagnoses: a failure's cause is the two tokens before its least likely one, and the memory is flat.",
    'The challenger aims at a cause by finishing the start of a problem that showed it.',
    'A round is one step, old failures fade, and the attempts that vote are the ones trained on.',
    STRONG_PULL,
  ],
  family: 'challenger',
  diagram: {
    propose: 'Explore, or aim at a cause',
    solve: 'Several attempts',
    score: 'Majority, if well ahead',
    update: 'GRPO for both',
    idea: 'propose',
    feedback: 'causes of failure',
  },
  trial: { task: 'clock-free', control: R_ZERO },
  needs: ['single-answer'],
  metrics: {
    'challenger/aimed': {
      title: 'Aimed problems',
      description: "The share of the step's problems that were aimed at a cause of failure.",
      share: true,
    },
  },
  settings: {
    ...challengerSettings,
    ...solverSettings,
    ...voteBand,
    'vote.minRatio': numberSetting(1, 10, {
      title: 'Least ratio',
      description: "The winner needs this many times the runner-up's votes.",
    }),
  },
  defaults: (task) => ({
    ...CHALLENGER_DEFAULTS,
    ...labelFreeDefaults(task),
    'challenger.kl': 0.5,
    'challenger.repetition': 1,
    groupSize: 12,
    problems: 24,
    'vote.minShare': 0.25,
    'vote.maxShare': 0.75,
    'vote.minRatio': 1.6,
  }),
  objection: (settings) => bandObjection(settings) ?? pairingObjection(settings, 'binary'),
  /** `first` is the number of failures in the first step that had any. */
  state: z.object({ first: z.number().min(0), memory: z.array(causeSchema) }),

  async init(context) {
    await createPlayers(context);
    return { first: 0, memory: [] };
  },

  async *step({ first, memory }, context) {
    const { settings } = context;
    const { problems, source, 'vote.minShare': minShare, 'vote.maxShare': maxShare } = settings;
    const exploring =
      memory.length === 0 || source !== 'challenger' ? 1 : first / (first + 2 * failuresIn(memory));
    const random = new Random(context.key('aim'));
    const weights = memory.map(({ failures }) => failures);
    const targets = range(problems).flatMap(() =>
      random.uniform() < exploring ? [] : at(memory, random.weighted(weights)),
    );
    const aimed = await variantsOf(
      context,
      CHALLENGER,
      targets.map(({ problem }) => problem),
    );
    const free = await propose({
      ...context,
      settings: { ...settings, problems: problems - targets.length },
    });

    const labelled = (yield* pose(context, [...aimed.flat(), ...free])).map((group) =>
      unlessVote(
        byMajority(group),
        (vote) =>
          objectionTo(vote, { minShare, maxShare, minLead: 0 }) ??
          (isAheadBy(vote, settings['vote.minRatio']) ? null : 'the vote is too close'),
      ),
    );
    const groups = rewardSplitVotes(compared(context, labelled), settings['challenger.repetition']);
    yield* conclude(groups, async () => ({
      'challenger/aimed': targets.length / problems,
      ...(await trainSolver(context, groups)),
      ...(await trainChallenger(context, groups)),
    }));

    const agreementOn = (cause: Cause): number =>
      mean(
        targets.flatMap((target, index) => (target === cause ? (at(groups, index).vote?.share ?? []) : [])),
      );
    const next = diagnose(
      context,
      memory.filter((cause) => !(agreementOn(cause) >= MASTERED)),
      groups,
    );
    return { first: first || failuresIn(next), memory: next };
  },
});

/** Files each attempt that disagreed with a trusted label. */
function diagnose(
  { tokenizer }: Context<unknown>,
  memory: readonly Cause[],
  groups: readonly Group[],
): Cause[] {
  const filed = new Map(memory.map((each) => [each.cause, { ...each, failures: FADE * each.failures }]));
  for (const { problem, attempts, skipped } of groups) {
    if (problem === null || skipped) continue;
    for (const { episode, logp } of attempts.filter((each) => earned(each) === 0)) {
      const slip = logp.indexOf(Math.min(...logp));
      const cause = tokenizer.decode(at(episode, 1).tokens.slice(Math.max(0, slip - 2), slip));
      filed.set(cause, { cause, problem, failures: (filed.get(cause)?.failures ?? 0) + 1 });
    }
  }
  return [...filed.values()].sort((a, b) => b.failures - a.failures).slice(0, MOST_CAUSES);
}
