/** The careless writer whom the base imitates. It heeds a constraint on a common word, and often forgets one on a rare word. */
import { at } from '../../../graph/arrays.ts';
import { Random } from '../../../graph/random.ts';
import {
  type Constraint,
  constraintsIn,
  GRAMMAR,
  KINDS,
  type Kind,
  phraseOf,
  rarity,
  SENSE,
} from '../instruction.ts';
import {
  ANIMALS,
  CREATURE_WORDS,
  ENDINGS,
  FELT,
  GIRLS,
  MET,
  THING_WORDS,
  TIMES,
  TURNS,
  VERY,
  WENT,
  WORDS,
  withArticle,
} from '../words.ts';

/** How often it heeds a constraint on the commonest word of a list, and on the rarest. */
export const [MOST_HEED, LEAST_HEED] = [0.95, 0.2];
/** Endings and forbidden words are few, so none of them is as rare. */
const LEAST_HEED_OF: Partial<Record<Kind, number>> = { who: 0.5, ending: 0.6, avoid: 0.3 };
/** How often it takes the first word of a list, where it is free to choose, and where it has forgotten a constraint. */
export const [HABIT, RELAPSE] = [0.4, 0.75];
/** The share of its stories with a slip of grammar, and the share with one of sense. */
export const SLIPS = 0.05;

/** One story, in a form that can be told again with a fault mended and little else changed. */
export interface Plan {
  readonly key: number;
  readonly constraints: readonly Constraint[];
  /** The criteria that it pays no heed to. It may still meet one by chance. */
  readonly neglected: readonly string[];
}

const heed = (constraint: Constraint): number =>
  MOST_HEED - rarity(constraint) * (MOST_HEED - (LEAST_HEED_OF[constraint.kind] ?? LEAST_HEED));

/** With `care`, every criterion is heeded that often, whatever its word. */
export function anyPlan(instruction: string, random: Random, care?: number): Plan {
  const constraints = constraintsIn(instruction);
  const slips = care === undefined ? SLIPS : (1 - care) / 2;
  const neglected = [
    ...constraints.filter((each) => random.uniform() > (care ?? heed(each))).map(phraseOf),
    ...[GRAMMAR, SENSE].filter(() => random.uniform() < slips),
  ];
  return { key: random.below(2 ** 23), constraints, neglected };
}

export const mended = (plan: Plan, criterion: string): Plan => ({
  ...plan,
  neglected: plan.neglected.filter((each) => each !== criterion),
});

/** Drops, doubles, swaps or adds words, or stops short or goes on too long. */
function garbled(story: string, random: Random): string {
  const words = story.replaceAll('.', ' .').split(' ');
  const place = 1 + random.below(words.length - 2);
  const sentences = story.split(/(?<=\.) /);
  const faults = [
    words.toSpliced(place, 1),
    words.toSpliced(place, 0, at(words, place)),
    words.toSpliced(place, 2, at(words, place + 1), at(words, place)),
    words.toSpliced(place, 0, random.pick(WORDS)),
    words.with(place, random.pick(words.slice(1))),
    random.uniform() < 0.5 ? sentences.slice(0, -1) : [...sentences, random.pick(sentences)],
  ];
  return random.pick(faults).join(' ').replaceAll(' .', '.');
}

export function tell({ key, constraints, neglected }: Plan): string {
  // Every choice has draws of its own, so that a change to one leaves the others as they were.
  const draws = (choice: string): Random => new Random(key, choice);
  const sometimes = (choice: string, share: number): boolean => draws(choice).uniform() < share;
  const heeded = (kind: Kind): string | undefined =>
    constraints.find((each) => each.kind === kind && !neglected.includes(phraseOf(each)))?.word;
  function chosen(choice: string, words: readonly string[], habit = HABIT): string {
    const [random, allowed] = [draws(choice), words.filter((word) => word !== heeded('avoid'))];
    return random.uniform() < habit && allowed[0] === words[0] ? at(words, 0) : random.pick(allowed);
  }
  const subject = (kind: Kind): string =>
    heeded(kind) ??
    chosen(kind, KINDS[kind].words, constraints.some((each) => each.kind === kind) ? RELAPSE : 0.1);
  const described = (kind: Kind, words: readonly string[]): string =>
    `${sometimes(`${kind} described`, 0.55) ? `${chosen(`${kind} word`, words)} ` : ''}${subject(kind)}`;
  const has = (kind: Kind, share: number): boolean =>
    sometimes(`has ${kind}`, constraints.some((each) => each.kind === kind) ? 0.9 : share) ||
    heeded(kind) !== undefined;

  const muddle = neglected.includes(SENSE) ? draws('muddle').pick(['pronoun', 'feeling', 'animal']) : null;
  const [hero, place, hasAnimal] = [subject('who'), subject('place'), has('animal', 0.6)];
  const [she, her, hers] =
    GIRLS.includes(hero) === (muddle === 'pronoun') ? ['He', 'him', 'his'] : ['She', 'her', 'her'];
  const isHappy = subject('ending') === ENDINGS[0];
  const turn = TURNS[isHappy === (muddle === 'feeling') ? 'sadly' : 'happily'];
  const feeling = TURNS[isHappy ? 'happily' : 'sadly'];

  const [creature, thing] = [
    withArticle(described('animal', CREATURE_WORDS)),
    described('thing', THING_WORDS),
  ];
  const outing =
    hasAnimal && sometimes('meets', 0.5)
      ? `${chosen('met', MET)} ${creature} in the ${place}`
      : `${chosen('went', WENT)} to the ${place}${hasAnimal ? ` with ${creature}` : ''}`;
  const [gain, loss] = [withArticle(thing), `${hers} ${thing}`];
  const actor = muddle === 'animal' ? draws('stranger').pick(ANIMALS) : subject('animal');
  const event =
    muddle === 'animal' || (hasAnimal && sometimes('animal acts', 0.5))
      ? `The ${actor} ${chosen('deed', turn.animal)} ${turn === TURNS.happily ? `${her} ${gain}` : loss}`
      : `${she} ${chosen('deed', turn.own)} ${turn === TURNS.happily ? gain : loss}`;
  const close = sometimes('acts', 0.3)
    ? chosen('act', feeling.acts)
    : `${chosen('felt', FELT)} ${sometimes('very', 0.3) ? `${chosen('how', VERY)} ` : ''}${chosen('mood', feeling.moods)}`;

  const story = [
    `${sometimes('timed', 0.25) ? `${chosen('time', TIMES)} ` : ''}${hero} ${outing}.`,
    ...(has('thing', 0.65) || muddle ? [`${event}.`] : []),
    `${sometimes('then', 0.25) ? `Then ${she.toLowerCase()}` : she} ${close}.`,
  ].join(' ');
  return neglected.includes(GRAMMAR) ? garbled(story, draws('garbled')) : story;
}
