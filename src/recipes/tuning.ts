/** Settings known to work on each task's base, from which recipes take their defaults. Links rely on them. */
import type { SettingValues } from './settings.ts';

export interface Tuned {
  readonly steps: number;
  readonly solverRate: number;
  readonly solverKl: number;
  /** For self-play, where the usual batch is too small. */
  readonly problems?: number;
  /** By setting, and ahead of any recipe's own defaults. A recipe that lacks the setting ignores it. */
  readonly overrides?: SettingValues;
  /** Where plain practice does best with other settings than a method that it races. */
  readonly practice?: SettingValues;
}

/** In a game the adapter must hold a whole strategy, of which the base has none, so the usual rank is too low. */
const ofRank = (rank: number): SettingValues => ({ 'lora.rank': rank, 'lora.alpha': rank });
const HUB_MODEL = { solverRate: 5e-4, solverKl: 0 };

/** The base is sure of many wrong digits. The KL term keeps some doubt, without which no attempt would be right. */
const COLUMNS = {
  steps: 200,
  solverRate: 2e-3,
  solverKl: 0.03,
  overrides: { tokens: 400_000, 'buffer.keeps': 'unsure', 'eval.every': 25, 'eval.sampledEvery': 0 },
  // Its steps spend four times the tokens, and so it is evaluated after fewer.
  practice: { groupSize: 8, 'solver.lr': 5e-4, 'eval.every': 6 },
};

/** With no reward for a lucky last digit, a small batch is enough. */
const WORKSHEET = { steps: 100, solverRate: 3e-3, solverKl: 0.02, overrides: { problems: 8 } };

const SCENES = {
  steps: 300,
  solverRate: 1.5e-3,
  solverKl: 0,
  overrides: { ...ofRank(16), problems: 16, tokens: 150_000, 'eval.every': 20, 'eval.sampledEvery': 0 },
};

const COUNTDOWN = { steps: 300, solverRate: 2e-3, solverKl: 0.02 };

const ENGLISH = {
  steps: 60,
  solverRate: 3e-3,
  solverKl: 0.05,
  overrides: { 'eval.every': 10, 'eval.sampledEvery': 0 },
};

const AGENTS = { steps: 60, solverRate: 3e-3, solverKl: 0.02, overrides: { 'eval.sampledEvery': 0 } };
/** Where there are facts to learn. With less KL penalty, the solver settles on a wrong guess before it has tried the rest. */
const FACTS = { ...AGENTS, steps: 100, solverRate: 5e-3, solverKl: 0.05 };

const TUNED: Readonly<Record<string, Tuned>> = {
  addition: COLUMNS,
  subtraction: COLUMNS,
  // With no way round a gap, the solver must keep guessing until it finds each fact: the KL term sees to that.
  // A lucky last digit is rewarded too, and it takes a large batch to hear the facts above that noise.
  clock: { steps: 300, solverRate: 4e-3, solverKl: 0.1, problems: 96 },
  'clock-free': { steps: 300, solverRate: 3e-3, solverKl: 0, problems: 64 },
  'clock-rare': { steps: 100, solverRate: 5e-3, solverKl: 0.05 },
  maze: { steps: 200, solverRate: 2e-3, solverKl: 0 },
  countdown: COUNTDOWN,
  'countdown-judged': COUNTDOWN,
  programs: { steps: 200, solverRate: 3e-3, solverKl: 0.05 },
  sort: { steps: 150, solverRate: 1e-3, solverKl: 0 },
  'tic-tac-toe': {
    steps: 500,
    solverRate: 1.2e-3,
    solverKl: 0.2,
    problems: 128,
    overrides: { ...ofRank(64), 'eval.every': 25 },
  },
  'kuhn-poker': { steps: 600, solverRate: 4e-4, solverKl: 0.15, problems: 256, overrides: ofRank(32) },
  // The solver first learns to call at every step. The KL term keeps it trying steps in its head, until it finds
  // which of them it can spare a call on.
  calculator: { steps: 150, solverRate: 3e-3, solverKl: 0.05 },
  // Rewards seldom find a long product here, and a higher rate only unsettles what the base knew.
  'calculator-off': { steps: 150, solverRate: 3e-4, solverKl: 0 },
  worksheet: WORKSHEET,
  'worksheet-hard': WORKSHEET,
  'worksheet-total': { steps: 100, solverRate: 3e-3, solverKl: 0.02 },
  handwriting: {
    steps: 600,
    solverRate: 1e-3,
    solverKl: 0,
    overrides: { ...ofRank(32), tokens: 500_000, 'eval.every': 25, 'eval.sampledEvery': 0 },
  },
  scenes: SCENES,
  'scenes-captions': SCENES,
  'scenes-quality': SCENES,
  'scenes-zoom': SCENES,
  'scenes-pairs': SCENES,
  stories: ENGLISH,
  reading: ENGLISH,
  secret: ENGLISH,
  search: FACTS,
  workshop: FACTS,
  'workshop-window': FACTS,
  repair: AGENTS,
  passages: AGENTS,
  packing: AGENTS,
  arithmetic: {
    ...HUB_MODEL,
    steps: 30,
    overrides: {
      problems: 8,
      groupSize: 16,
      'challenger.lr': 1e-4,
      'eval.every': 30,
      'eval.sampledEvery': 0,
    },
  },
  'own-problems': {
    ...HUB_MODEL,
    steps: 50,
    overrides: {
      source: 'uniform',
      problems: 4,
      groupSize: 4,
      'reward.pairs': 16,
      'eval.every': 25,
      'eval.sampledEvery': 0,
    },
  },
};

/** A task that is not listed gets cautious ones. */
export const tunedFor = (task: string): Tuned =>
  (Object.hasOwn(TUNED, task) && TUNED[task]) || { steps: 100, solverRate: 1e-3, solverKl: 0 };
