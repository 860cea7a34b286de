/** A comparison: two experiments, run at the same seeds for the same tokens, and judged by one metric. */
import { METHOD } from '../custom/method-program.ts';
import { loadExperiment } from '../experiment/experiment.ts';
import { taskNamed } from '../experiment/registry.ts';
import { LATEST } from '../experiment/schema.ts';
import { range } from '../graph/arrays.ts';
import { InputError, quoted } from '../model/errors.ts';
import type { Claim, Direction } from '../recipes/claim.ts';
import { recipeNamed } from '../recipes/index.ts';
import type { Card, MetricInfo } from '../recipes/recipe.ts';
import { headlineOf } from '../run/headline.ts';
import { metricsOf } from '../run/metrics.ts';
import { type Experiment, MOST_STEPS } from '../run/schedule.ts';
import { changed, controlOf, LENGTH_KEYS, without } from './control.ts';
import { MOST_SEEDS } from './measured.ts';

export const USUAL_SEEDS = 5;
/** Claims are tuned on seeds below 100, and tested from this one on. */
export const FIRST_FRESH_SEED = 9201;
const LAST_SEED = 2 ** 32 - 1;
const LOWER_IS_BETTER = [
  'eval/exploitability',
  'eval/loss_vs_random',
  'eval/illegal',
  'eval/wrong_length',
  'solver/no_signal',
];

/** Only `comparisonFor` makes one, so every comparison is valid. */
export interface Comparison {
  /** The method, and what it is measured against. Their own seeds mean nothing. */
  readonly a: Experiment;
  readonly b: Experiment;
  readonly seeds: readonly number[];
  readonly metric: string;
  /** Where `a` must end, beside `b`, to be the better. */
  readonly direction: Direction;
}

export interface Choices {
  /** By default, the control of the method. */
  readonly b?: Experiment | undefined;
  /** By default five, of which the first is the run's own. */
  readonly seeds?: readonly number[] | undefined;
  /** By default that of the method's claim if this tests it, and otherwise the task's headline. */
  readonly metric?: string | undefined;
  readonly direction?: Direction | undefined;
}

export const seedsFrom = (first: number, count = USUAL_SEEDS): number[] =>
  range(count).map((index) => (first + index) % (LAST_SEED + 1));

export const isUntrained = ({ settings, edits }: Experiment): boolean =>
  settings.steps === 0 && edits.every(({ key }) => key !== 'steps');

/** An untrained agent is more than that: it may search or study as it answers, by its own settings and seed. */
export const isBareBase = (arm: Experiment): boolean =>
  isUntrained(arm) && !recipeNamed(arm.settings.recipe).agent;

/** Whether its length is a number of tokens, which can be known before it runs. */
export const hasBudget = ({ settings, edits }: Experiment): boolean =>
  settings.tokens > 0 &&
  settings.steps === MOST_STEPS &&
  edits.every(({ key }) => !LENGTH_KEYS.includes(key));

/** What a user's method logs has no title but its name. */
export function metricInfo({ settings }: Experiment, metric: string): MetricInfo | undefined {
  const known = metricsOf(recipeNamed(settings.recipe));
  if (Object.hasOwn(known, metric)) return known[metric];
  const [, logged] = /^custom\/(.+)$/.exec(metric) ?? [];
  return logged && METHOD in settings ? { title: logged, description: 'Logged by your method.' } : undefined;
}

function checkSeeds(seeds: readonly number[]): void {
  if (seeds.length < 2 || seeds.length > MOST_SEEDS)
    throw new InputError(`seeds: a comparison takes from 2 to ${MOST_SEEDS}, not ${seeds.length}`);
  const bad = seeds.find((seed) => !Number.isInteger(seed) || seed < 0 || seed > LAST_SEED);
  if (bad !== undefined) throw new InputError(`seeds: ${bad} is not a whole number from 0 to ${LAST_SEED}`);
  const repeat = seeds.find((seed, index) => seeds.indexOf(seed) < index);
  if (repeat !== undefined) throw new InputError(`seeds: ${repeat} is there twice, and would count twice`);
}

function checkMetric(metric: string, arms: readonly Experiment[]): void {
  for (const arm of arms) {
    const { recipe } = arm.settings;
    if (!metricInfo(arm, metric)) {
      const known = Object.keys(metricsOf(recipeNamed(recipe))).join(', ');
      throw new InputError(`metric: ${recipe} does not report ${quoted(metric)}; it has ${known}`);
    }
    if (isUntrained(arm) && !metric.startsWith('eval/'))
      throw new InputError(`metric: ${metric} is measured in training, and the untrained base has none`);
  }
}

/** A comparison sets the seed, and evaluates at marks of its own. */
const asArm = (experiment: Experiment): Experiment =>
  without(experiment, (key) => key === 'seed' || key === 'eval.every' || key === 'eval.sampledEvery');

function withLengthOf(a: Experiment, b: Experiment): Experiment {
  if (isUntrained(a) || isUntrained(b)) return b;
  const { steps, tokens } = a.settings;
  const same = without(b, (key) => LENGTH_KEYS.includes(key), { steps, tokens });
  const edits = [...same.edits, ...a.edits.filter(({ key }) => LENGTH_KEYS.includes(key))];
  return { ...same, edits: edits.toSorted((one, other) => one.step - other.step) };
}

export async function comparisonFor(experiment: Experiment, choices: Choices = {}): Promise<Comparison> {
  const { settings } = experiment;
  const a = asArm(experiment);
  const b = withLengthOf(a, asArm(choices.b ?? (await controlOf(a))));
  const { claim } = recipeNamed(settings.recipe);
  const isClaimed = !choices.b && !(METHOD in settings) && claim?.situation.task === settings.task;
  const {
    seeds = seedsFrom(settings.seed),
    metric = isClaimed ? claim.metric : headlineOf(taskNamed(settings.task)).metric,
  } = choices;
  checkSeeds(seeds);
  checkMetric(metric, [a, b]);
  const usual = LOWER_IS_BETTER.includes(metric) ? 'lower' : 'higher';
  const direction = choices.direction ?? (metric === claim?.metric ? claim.direction : usual);
  return { a, b, seeds, metric, direction };
}

export const claimSeeds = ({ firstSeed = FIRST_FRESH_SEED, seeds }: Claim): number[] =>
  seedsFrom(firstSeed, seeds);

/** The test of a card's claim. The card, the command line and the table of results all run this. */
export async function claimComparison({ id, claim }: Pick<Card, 'id' | 'claim'>): Promise<Comparison> {
  if (!claim) throw new InputError(`recipe: ${id} makes no claim`);
  const method = await loadExperiment({ v: LATEST, recipe: id, ...claim.situation });
  return comparisonFor(method, { seeds: claimSeeds(claim) });
}

/** The same test against each run that the claim is shown beside. */
export async function besideComparisons(card: Pick<Card, 'id' | 'claim'>): Promise<Comparison[]> {
  const { a, ...choices } = await claimComparison(card);
  const others = (card.claim?.beside ?? []).map(async ({ settings }) =>
    comparisonFor(a, { ...choices, b: await changed(a, settings ?? { steps: 0, tokens: 0 }) }),
  );
  return Promise.all(others);
}
