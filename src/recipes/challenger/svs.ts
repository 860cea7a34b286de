/** SvS (arXiv 2508.14029), whose variants here have answers of their own; `departures` has the rest. */
import { z } from 'zod';
import { chunks } from '../../graph/arrays.ts';
import { rewardProposals } from '../parts/challenger.ts';
import { TOKEN_MEAN_GRPO } from '../parts/controls.ts';
import { chosenEstimator, forRewards } from '../parts/objective.ts';
import { BY_FINISHING } from '../parts/phrases.ts';
import { createSolver, learn, pose, practiceSettings, verifiedDefaults } from '../parts/practice.ts';
import { solve } from '../parts/solver.ts';
import { variantsOf } from '../parts/variants.ts';
import { onlyIfMixed, problemsOf, solveRate, verifyAll } from '../parts/verdicts.ts';
import { arxiv, SOLVER, verifiedRecipe } from '../recipe.ts';
import { wholeSetting } from '../settings.ts';
import type { Group } from '../trace.ts';

/** Solve rates, both ends included. */
const UNDERPERFORMING = [0.125, 0.5] as const;
const USEFUL_VARIANT = [0.125, 0.625] as const;

const isWithin = (group: Group, [least, most]: readonly [number, number]): boolean =>
  solveRate(group) >= least && solveRate(group) <= most;

export const svs = verifiedRecipe({
  id: 'svs',
  title: 'SvS',
  summary:
    'Where the solver struggles, it writes variants of the problem and solves those too. A variant earns a point if it is about as hard, and one update covers all three jobs.',
  paper: arxiv('2508.14029', 'Beyond Pass@1: Self-Play with Variational Problem Synthesis Sustains RLVR'),
  departures: [
    BY_FINISHING,
    "A variant need not keep the original's answer: the verifier checks it.",
    'Each problem gets four variants, not eight for each right solution.',
  ],
  family: 'challenger',
  diagram: {
    propose: 'Problems, then their variants',
    solve: 'Several attempts at each',
    score: 'A verifier checks',
    update: 'GRPO for solving and varying',
    idea: 'propose',
    feedback: 'problems solved at most half the time',
  },
  trial: { task: 'clock-free', control: TOKEN_MEAN_GRPO },
  needs: ['verifier'],
  settings: {
    ...practiceSettings,
    variants: wholeSetting(2, 16, {
      title: 'Variants',
      description: 'How many are written of each problem that the solver struggles with.',
    }),
  },
  defaults: (task) => ({ ...verifiedDefaults(task), problems: 16, variants: 4 }),
  objection: forRewards('binary'),
  state: z.null(),
  init: createSolver,

  async *step(state, context) {
    const originals = verifyAll(context, yield* pose(context));
    const hard = problemsOf(originals.filter((group) => isWithin(group, UNDERPERFORMING)));

    const count = context.settings.variants;
    const written = (await variantsOf(context, SOLVER, hard, { count })).flat();
    const checked = verifyAll(context, await solve(context, written, { purpose: 'solve variants' }));
    const variants = chunks(checked, count).flatMap((family) =>
      rewardProposals(family, chosenEstimator(context.settings), (group) => [
        { name: 'about as hard', value: Number(isWithin(group, USEFUL_VARIANT)) },
      ]),
    );
    yield* learn(context, [...originals, ...variants].map(onlyIfMixed));
    return state;
  },
});
