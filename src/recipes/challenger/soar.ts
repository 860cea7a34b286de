/** SOAR (arXiv 2601.18778), after descriptions of the paper; `departures` says what was filled in. */
import { z } from 'zod';
import { at, range } from '../../graph/arrays.ts';
import { leaveOneOut } from '../../learn/advantages.ts';
import { mean } from '../../learn/statistics.ts';
import { percent } from '../../tasks/percent.ts';
import { arxiv, CHALLENGER, defineRecipe, SOLVER } from '../recipe.ts';
import { annotated } from '../rollout.ts';
import { scaled, switchSetting, wholeSetting } from '../settings.ts';
import {
  CHALLENGER_DEFAULTS,
  challengerSettings,
  solverSettings,
  validateObjective,
  verifiedDefaults,
} from '../shared/hyperparameters.ts';
import { bestIndex, enrol, trialsSchema } from '../shared/inner-runs.ts';
import { hardProblems, problemsAt } from '../shared/levels.ts';
import { problemsOf, solveRate, verifyAll } from '../shared/rewards.ts';
import { propose, rollOut, solve } from '../shared/sampling.ts';
import { chosenAdvantages, learn, trainChallenger, trainSolver } from '../shared/training.ts';

const { 'challenger.repetition': _repetition, ...teacherSettings } = challengerSettings;
const settings = {
  ...teacherSettings,
  ...solverSettings,
  students: wholeSetting(2, 8, {
    title: 'Students',
    description: 'Copies of the solver, among which the problems are dealt.',
  }),
  exam: wholeSetting(1, 512, {
    title: 'Problems in the exam',
    description: 'Hard training problems, new at each step, on which each student is measured.',
  }),
  'exam.hardestOnly': switchSetting({
    title: 'Only the hardest level',
    description: 'Hard problems come from the last level, and not from the hardest third of the levels.',
  }),
  teacher: switchSetting({
    title: 'Use a teacher',
    description:
      'Without one, the solver spends all its tokens training on hard problems, like those of the exam.',
  }),
};

export default defineRecipe({
  id: 'soar',
  title: 'SOAR',
  summary:
    'Do not guess which problems teach: train a copy of the solver on each set, and measure it on hard problems that the teacher never sees. The teacher earns what its student gained.',
  paper: arxiv('2601.18778', 'Teaching Models to Teach Themselves: Reasoning at the Edge of Learnability'),
  afterDescription: true,
  departures: [
    'A student takes one update, not ten, and the best one is promoted whenever it did no worse.',
    'The teacher writes only problems; the verifier knows their answers.',
    'The exam is drawn from the hardest levels, not from problems that are never solved.',
  ],
  family: 'challenger',
  parts: { problems: 'challenger', reward: 'verifier', learners: 'pair', update: 'group' },
  phases: {
    propose: 'A teacher writes sets',
    solve: 'Attempts at each set',
    score: 'A verifier checks',
    students: 'A copy of the solver trains on each set',
    exam: 'Each sits an exam of hard problems',
    update: 'RLOO; promote the best student',
  },
  idea: 'exam',
  feedback: "its student's gain in the exam",
  trial: { task: 'clock-free' },
  claim: {
    sentence:
      'A teacher that never sees the hard problems can write stepping stones to them, and so lift a model off a plateau where training on them stalls.',
    because:
      'The hard problems take at least three guesses in a row, so hardly any attempt is right. The teacher writes shorter and easier ones.',
    situation: {
      task: 'worksheet-hard',
      tokens: 24_000,
      problems: 12,
      groupSize: 6,
      'solver.lr': 0.008,
      exam: 4,
      'exam.hardestOnly': true,
    },
    metric: 'eval/hard',
    direction: 'higher',
    control: { title: 'GRPO on the hard problems alone', settings: { teacher: false } },
    seeds: 12,
  },
  needs: ['text', 'verifier', 'levels'],
  metrics: {
    'solver/exam_gain': {
      title: 'Gain in the exam',
      description: "The best student's score less the solver's, on the step's hard problems.",
    },
  },
  settings,
  defaults: (tuned) => ({
    ...CHALLENGER_DEFAULTS,
    ...verifiedDefaults(tuned),
    // Most students are thrown away, so the one that stays must go further.
    'solver.lr': scaled(tuned.solverRate, 2.5),
    'challenger.kl': 0.05,
    students: 2,
    exam: 24,
    'exam.hardestOnly': false,
    teacher: true,
  }),
  validate: (chosen) =>
    chosen.students > chosen.problems
      ? 'students: must not be more than problems'
      : validateObjective(chosen, 'binary'),
  players: [SOLVER, CHALLENGER],
  state: z.object({ trials: trialsSchema }).nullable(),

  async *step(context) {
    const {
      settings: { students, exam, problems, teacher, 'exam.hardestOnly': hardestOnly },
    } = context;
    const hard = (count: number) =>
      hardestOnly
        ? problemsAt(
            context,
            range(count).map(() => at(context.task.levels, -1)),
          )
        : hardProblems(context, count);
    if (!teacher) {
      yield* learn(context, verifyAll(context, yield* rollOut(context, hard(problems))));
      return null;
    }

    const attempted = yield* rollOut(context, await propose(context));
    const marked = chosenAdvantages(context, verifyAll(context, attempted));
    yield { phase: 'score', groups: marked };

    const setOf = (student: number) => marked.filter((_, index) => index % students === student);
    const copies = await enrol(context, SOLVER, students);
    await copies.each((adapter, student) => trainSolver(context, setOf(student), { adapter }));
    yield {
      phase: 'students',
      groups: marked,
      note: `${students} copies of the solver each took one update on a set of its own`,
    };

    const paper = hard(exam);
    const sit = async (adapter: string): Promise<number> =>
      mean(
        verifyAll(
          context,
          await solve(context, paper, { adapter, purpose: 'exam', count: 1, temperature: 0 }),
        ).map(solveRate),
      );
    const before = await sit(SOLVER);
    const gains = await copies.each(async (adapter) => (await sit(adapter)) - before);

    // A whole set is one action, so its problems share a reward, and its baseline is the other sets'.
    const advantages = at(leaveOneOut(false)([gains]), 0);
    const groups = marked.map((group, index) => {
      if (!group.proposal || group.heldOut) return group;
      const terms = [{ name: "its student's gain", value: at(gains, index % students) }];
      return {
        ...group,
        proposal: {
          ...annotated(group.proposal, { student: 1 + (index % students) }),
          terms,
          advantage: at(advantages, index % students),
        },
      };
    });

    const scores = gains.map((gain) => percent(before + gain)).join(', ');
    yield {
      phase: 'exam',
      groups,
      note: `the solver scored ${percent(before)} on ${exam} hard problems, and its students ${scores}`,
    };

    const best = Math.max(...gains);
    if (best >= 0) await copies.promote(bestIndex(gains), SOLVER);
    await copies.dismiss();
    yield {
      phase: 'update',
      groups,
      metrics: { 'solver/exam_gain': best, ...(await trainChallenger(context, groups)) },
    };
    const trials = gains.map((gain, student) => ({
      taught: problemsOf(setOf(student)).join(', '),
      before,
      after: before + gain,
      kept: best >= 0 && student === bestIndex(gains),
    }));
    return { trials };
  },
});
