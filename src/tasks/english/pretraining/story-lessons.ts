/** The texts that teach each role about stories. A text gives several jobs in a row, so that a story is read once for all. */
import { at, range } from '../../../graph/arrays.ts';
import type { Random } from '../../../graph/random.ts';
import { TOP_SCORE } from '../../../model/judging.ts';
import type { Passage } from '../../base.ts';
import { percent } from '../../percent.ts';
import { isHeldOut, trainingProblem } from '../../split.ts';
import {
  anyConstraint,
  type Constraint,
  constraintNamed,
  constraintsIn,
  GRAMMAR,
  instructionOf,
  KIND_NAMES,
  KINDS,
  type Kind,
  MOST,
  phraseOf,
  phrasesIn,
  SENSE,
} from '../instruction.ts';
import { criteriaOf, type Finding, faultsOf, finding } from '../marking.ts';
import { answered, checkText, NO_FAULT, paired, storyJudging, storyText } from '../roles.ts';
import { stories } from '../stories.ts';
import { PERSONAS, STOP, TURNS } from '../words.ts';
import { type Lesson, line, read, verdict, yesOrNo } from './text.ts';
import { anyPlan, HABIT, LEAST_HEED, MOST_HEED, mended, type Plan, RELAPSE, SLIPS, tell } from './writer.ts';

/** Judgments that do not look, and only say what they were hoping to find. */
const HASTY = 0.2;
/** Criteria that a drafted rubric leaves out. */
const OMITTED = 0.3;

const anyProblem = (random: Random): string => trainingProblem(stories, random.pick(stories.levels), random);
const scoreOf = (instruction: string, story: string): number =>
  Math.max(1, TOP_SCORE - faultsOf(instruction, story).length);
/** Judges must also meet stories that are better and worse than the writer's own. */
const anyCare = (random: Random): number => 0.4 + 0.6 * random.uniform();

function reviewed(instruction: string, plan: Plan, random: Random): Passage[] {
  const story = tell(plan);
  const faults = faultsOf(instruction, story);
  const critique = faults.length > 0 ? random.pick(faults) : NO_FAULT;
  const scored = [read(' Score:'), verdict(scoreOf(instruction, story))];
  const criticised = [read(' Fix:'), { ...line(critique), weight: 2 }];
  const roll = random.uniform();
  if (roll < 0.55) return [...scored, ...criticised];
  if (roll < 0.75) return [...criticised, ...scored];
  return [...criticised, read(' Revise:'), line(tell(mended(plan, critique)))];
}

function written(random: Random): Passage[] {
  const instruction = anyProblem(random);
  const plan = anyPlan(instruction, random);
  return [read(` ${instruction}`), line(tell(plan)), ...reviewed(instruction, plan, random)];
}

function marked(random: Random): Passage[] {
  const instruction = anyProblem(random);
  const plan = anyPlan(instruction, random, anyCare(random));
  return [read(answered(instruction, tell(plan))), ...reviewed(instruction, plan, random)];
}

function aimed(random: Random): Passage[] {
  const instruction = anyProblem(random);
  const story = tell(anyPlan(instruction, random));
  return [read(storyJudging.aimed(instruction, scoreOf(instruction, story))), line(story)];
}

const judgmentOf = ({ evidence, isMet }: Finding): string => `${evidence}, ${yesOrNo(isMet)}`;

function hasty(criterion: string): Finding {
  const { kind, word = 'fine' } = constraintNamed(criterion) ?? {};
  const feeling = at(TURNS[word === 'sadly' ? 'sadly' : 'happily'].moods, 0);
  return { evidence: kind === 'avoid' ? 'none' : kind === 'ending' ? feeling : word, isMet: true };
}

function check(story: string, criterion: string, random: Random): Passage[] {
  const [truth, asked, roll] = [finding(story, criterion), checkText(criterion), random.uniform()];
  if (roll < 0.75)
    return [read(asked), verdict(judgmentOf(random.uniform() < HASTY ? hasty(criterion) : truth))];
  const anyJudgment = (): Finding =>
    random.pick([truth, truth, hasty(criterion), { ...truth, isMet: !truth.isMet }]);
  const [first, second] = [anyJudgment(), anyJudgment()];
  const isSound = (each: Finding): boolean => each.isMet === truth.isMet;
  const shown = `${asked} ${judgmentOf(first)}`;
  if (roll < 0.85) return [read(`${shown} Audit:`), verdict(isSound(first) ? TOP_SCORE : 1)];
  if (roll < 0.9) return [read(`${shown} Agree:`), verdict(yesOrNo(isSound(first)))];
  const rival =
    isSound(first) === isSound(second) && random.uniform() < 0.7 ? { ...truth, isMet: !first.isMet } : second;
  const winner = isSound(first) === isSound(rival) ? 'same' : isSound(first) ? 'first' : 'second';
  return [read(`${shown} or ${judgmentOf(rival)} Better:`), verdict(winner)];
}

function checked(random: Random): Passage[] {
  const instruction = trainingProblem(stories, MOST, random);
  const story = tell(anyPlan(instruction, random, 0.3 + 0.4 * random.uniform()));
  const criteria = random.shuffled([...phrasesIn(instruction).slice(1), GRAMMAR, SENSE]);
  return [read(storyText(story)), ...criteria.flatMap((criterion) => check(story, criterion, random))];
}

/** Reads aloud, and stops at the first wrong word. One verdict on a whole story is too faint a signal to find such words by. */
function proofread(random: Random): Passage[] {
  const plan = anyPlan(anyProblem(random), random, 1);
  const fault = random.pick([GRAMMAR, SENSE]);
  const [sound, spoilt] = [tell(plan), tell({ ...plan, neglected: [fault] })];
  const tokensOf = (story: string): string[] => ` ${story}${STOP}`.match(/ \w+|[.\n]/g) ?? [];
  const [expected, tokens, { evidence, isMet }] = [tokensOf(sound), tokensOf(spoilt), finding(spoilt, fault)];
  const place = tokens.findIndex((token, index) =>
    fault === SENSE ? token === ` ${evidence}` : token !== expected[index],
  );
  const heard: Passage = {
    by: 'model',
    text: (isMet ? tokens : tokens.slice(0, place + 1)).join(''),
    weight: 0.5,
  };
  return [read(' Proof:'), heard, ...(isMet ? [] : [verdict(fault === SENSE ? 'no' : 'broken')])];
}

function inspected(random: Random): Passage[] {
  const plan = anyPlan(anyProblem(random), random, 1);
  const story = tell({ ...plan, neglected: random.pick([[], [GRAMMAR], [GRAMMAR], [SENSE]]) });
  const checks = random
    .shuffled([GRAMMAR, SENSE])
    .flatMap((each) => [read(checkText(each)), verdict(judgmentOf(finding(story, each)))]);
  return [read(storyText(story)), ...checks];
}

function compared(random: Random): Passage[] {
  const instruction = anyProblem(random);
  const pair = range(2).map(() =>
    tell(anyPlan(instruction, random, random.uniform() < 0.5 ? undefined : anyCare(random))),
  );
  const [first, second] = [at(pair, 0), at(pair, 1)];
  const [one, two] = [scoreOf(instruction, first), scoreOf(instruction, second)];
  const better = [
    read(' Better:'),
    verdict(`${one} ${two}, ${one === two ? 'same' : one > two ? 'first' : 'second'}`),
  ];
  const apart = criteriaOf(instruction).filter(
    (each) => finding(first, each).isMet !== finding(second, each).isMet,
  );
  const differ = [read(' Differ:'), { ...line(apart.length > 0 ? random.pick(apart) : NO_FAULT), weight: 2 }];
  return [read(paired(instruction, first, second)), ...random.shuffled([better, differ]).flat()];
}

function asked(random: Random): Passage[] {
  const persona = random.uniform() < 0.6 ? random.below(PERSONAS.length) : null;
  // A persona has favourites of its own. Nobody in particular asks for the first few words of each list.
  const favoured = (kind: Kind): Constraint => {
    const { words } = KINDS[kind];
    return random.uniform() < 0.15 || words.length !== PERSONAS.length
      ? anyConstraint(kind, random)
      : { kind, word: at(words, persona ?? random.below(3)) };
  };
  const kinds = random.shuffled(KIND_NAMES).slice(0, random.pick(stories.levels));
  const instruction = instructionOf(
    KIND_NAMES.filter((kind) => kinds.includes(kind))
      .map(favoured)
      .map(phraseOf),
  );
  if (isHeldOut(stories, instruction)) return asked(random);
  return [read(storyJudging.ask(persona === null ? null : at(PERSONAS, persona)).prompt), line(instruction)];
}

function planned(random: Random): Passage[] {
  const instruction = anyProblem(random);
  const free = KIND_NAMES.filter((kind) => constraintsIn(instruction).every((each) => each.kind !== kind));
  if (random.uniform() < 0.4)
    return [read(` ${instruction} Add:`), line(phraseOf(anyConstraint(random.pick(free), random)))];
  const rubric = criteriaOf(instruction).filter(() => random.uniform() > OMITTED);
  return [read(` ${instruction} Rubric:`), line((rubric.length > 0 ? rubric : [GRAMMAR, SENSE]).join(', '))];
}

export const STORY_LESSONS: readonly Lesson[] = [
  {
    share: 0.19,
    draw: written,
    taught: `write a story, and then score, criticise or revise it. The writer heeds a constraint on the commonest word of a list in ${percent(MOST_HEED)} of stories, and on the rarest in as few as ${percent(LEAST_HEED)}. When it forgets, it takes the commonest in ${percent(RELAPSE)}, and it takes the commonest verb or adjective in ${percent(HABIT)}. ${percent(SLIPS)} of its stories have a slip of grammar, and as many one of sense`,
  },
  {
    share: 0.07,
    draw: marked,
    taught: 'score, criticise or revise a better or worse story, with no planted error',
  },
  { share: 0.04, draw: aimed, taught: 'write a story that has a given score' },
  {
    share: 0.16,
    draw: checked,
    taught: `check a story against six criteria, or judge such a judgment. ${percent(HASTY)} of the checks say yes without looking`,
  },
  {
    share: 0.04,
    early: 0.2,
    draw: proofread,
    taught: 'read a faulty story aloud, and stop at its first wrong word',
  },
  {
    share: 0.08,
    early: 0.15,
    draw: inspected,
    taught: 'check only the grammar and the sense of a story, with no planted error',
  },
  { share: 0.07, draw: compared, taught: 'say which of two stories is better, and how they differ' },
  { share: 0.02, draw: asked, taught: 'ask for a story, as one of 16 personas or as nobody' },
  {
    share: 0.04,
    draw: planned,
    taught: `add a constraint to an instruction, or draft its rubric, leaving out ${percent(OMITTED)} of the criteria`,
  },
];
