/** EvoScale (arXiv 2505.23604), after descriptions of the paper. */

import { at, range } from '../../graph/arrays.ts';
import { testScore } from '../../tasks/agents/repair/repair.ts';
import { arxiv, defineRecipe, SOLVER } from '../recipe.ts';
import { type Attempt, rolloutsOf } from '../rollout.ts';
import { withChildren } from '../shared/acting.ts';
import { ADVANTAGES, forRewards, practiceSettings, verifiedDefaults } from '../shared/hyperparameters.ts';
import { FROM_GENERATOR } from '../shared/phrases.ts';
import { earned, roleAdvantages, withTerms } from '../shared/rewards.ts';
import { oneByOne, patchAfter, type Round, roundSettings, triedIn } from '../shared/rounds.ts';
import { attempt, isOpen, rollOut } from '../shared/sampling.ts';
import { chosenAdvantages, conclude, trainSolver } from '../shared/training.ts';

const REVISION = 'revision';

/** The earlier patch is shown, and nothing of how it did. */
const revisionOf = (problem: string, patch: Attempt): Round => ({
  problem,
  history: triedIn(patch, () => '?'),
});

export default defineRecipe({
  id: 'evoscale',
  title: 'EvoScale',
  summary:
    'The model is shown a patch of its own, with no verdict, and writes another. It is paid for the improvement, so that later it can evolve its answers with nobody to select among them.',
  paper: arxiv(
    '2505.23604',
    'Satori-SWE: Evolutionary Test-Time Scaling for Sample-Efficient Software Engineering',
  ),
  afterDescription: true,
  departures: [
    'A generation is one patch, not several, and its score is the share of tests that pass, not that of a reward model.',
    'Revising was pretrained: the base can check an edit, but mostly keeps it unchecked. First patches are trained too.',
  ],
  family: 'evolution',
  parts: { problems: 'generator', reward: 'shaped', learners: 'roles', update: 'group' },
  phases: {
    ...FROM_GENERATOR,
    revise: 'Each patch is revised, blind',
    score: 'A revision earns what it adds',
    update: 'GRPO on both',
  },
  idea: 'revise',
  trial: { task: 'repair' },
  claim: {
    sentence:
      'A model that is paid for improving on its own patches gets better from one generation to the next, with no verifier.',
    because: 'It is easier to see that an edit does not fit than to find the line at the first try.',
    situation: { task: 'repair', tokens: 40_000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'GRPO on first patches alone', settings: { rounds: 1 } },
    seen: "Both more than doubled the base's accuracy, and ended level. First patches alone soon do as well as revised ones.",
  },
  needs: ['repair', 'verifier'],
  paysItself: true,
  settings: { ...practiceSettings, ...roundSettings },
  defaults: (tuned) => ({ ...verifiedDefaults(tuned), steps: 60, groupSize: 4, rounds: 4 }),
  validate: forRewards('signed'),
  agent: (_, { rounds }) =>
    oneByOne(async (sampler, problems, purpose, temperature) => {
      let patches = (await attempt(sampler, SOLVER, problems, 1, purpose, temperature)).flat();
      for (const round of range(rounds - 1)) {
        const asked = patches.map((patch, row) => revisionOf(at(problems, row), patch));
        patches = (await patchAfter(sampler, asked, 1, `${purpose} ${round}`, temperature)).flat();
      }
      return patches;
    }),

  async *step(context) {
    const { settings } = context;
    const firsts = (yield* rollOut(context)).map((group) =>
      withTerms(group, ({ answer }) => [
        { name: 'tests passed', value: testScore(group.problem ?? '', answer) },
      ]),
    );
    // The worst of each group, since first patches are soon mostly right and leave little to revise.
    const parents =
      settings.rounds > 1
        ? firsts.filter(isOpen).flatMap(({ problem, attempts }) =>
            attempts
              .toSorted((a, b) => earned(a) - earned(b))
              .slice(0, 1)
              .map((patch) => ({ problem, patch })),
          )
        : [];
    const written = await patchAfter(
      context,
      parents.map(({ problem, patch }) => revisionOf(problem, patch)),
      settings.groupSize,
      REVISION,
    );
    const revisions = parents.flatMap(({ problem, patch }, row) =>
      at(written, row).map((each) => ({
        ...each,
        role: REVISION,
        parentId: patch.id,
        terms: [{ name: 'gain in tests passed', value: testScore(problem, each.answer) - earned(patch) }],
      })),
    );
    const revised = withChildren(firsts, revisions);
    yield { phase: 'revise', groups: revised };

    const groups = roleAdvantages(
      chosenAdvantages(context, revised),
      REVISION,
      ADVANTAGES[settings.advantage],
    );
    yield* conclude(groups, () => trainSolver(context, groups, { pick: rolloutsOf }));
  },
});
