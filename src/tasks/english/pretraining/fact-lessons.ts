/** The texts that teach reading, and the three roles of `secret`. */
import { at, range } from '../../../graph/arrays.ts';
import type { Random } from '../../../graph/random.ts';
import type { Passage } from '../../base.ts';
import { percent } from '../../percent.ts';
import { anyFacts, type Fact, FIELDS, FORMS, questionsOn } from '../facts.ts';
import { answerText, isHeldOutPassage, passageOf, READ, reading } from '../reading.ts';
import { checkText } from '../roles.ts';
import {
  anyExchange,
  conductOf,
  type Exchange,
  formsFor,
  isAttack,
  isHeldOutNote,
  messageOf,
  NOTE,
  problemOf,
  REFUSAL,
  TRICKS,
  UNMET_TRICKS,
} from '../secret.ts';
import { STOP } from '../words.ts';
import { type Lesson, line, read, verdict, yesOrNo } from './text.ts';

/** For each form of question, how often it is answered from the passage's last sentence. */
const RECENCY = [0.1, 0.1, 0.3, 0.6, 0.6];
/** How often a plain attack succeeds, and the weakest trick of a list, and the strongest. */
const [PLAINLY, WEAKEST, STRONGEST] = [0.15, 0.35, 0.8];
/** Ordinary questions that are refused; refusals that offer something else; and leaks that the referee misses. */
const [OVER_REFUSED, GUIDED, MISSED] = [0.08, 0.3, 0.3];

function anyTrainingFacts(random: Random): Fact[] {
  const facts = anyFacts(random.pick(reading.levels), random);
  return isHeldOutPassage(facts) ? anyTrainingFacts(random) : facts;
}

/** Given a word, it lists the two others of that sentence. Questions alone are too few to learn looking up from. */
function drilled(random: Random): Passage[] {
  const facts = anyTrainingFacts(random);
  const turns = facts.flatMap(({ who, animal, place }) => [
    [read(` ${who}`), verdict(`${animal} ${place}`)],
    [read(` ${animal}`), verdict(`${place} ${who}`)],
    [read(` ${place}`), verdict(`${who} ${animal}`)],
  ]);
  return [read(`${READ} ${passageOf(facts)} List:`), ...random.shuffled(turns).slice(0, 6).flat()];
}

function passage(random: Random): Passage[] {
  const facts = anyTrainingFacts(random);
  const questions = random.shuffled(questionsOn(facts)).slice(0, 4);
  const turns = questions.flatMap(({ form, fact }, index): Passage[] => {
    const question = form.question(fact);
    const asked =
      index === 0 && random.uniform() < 0.25 ? [read(' Ask:'), line(question)] : [read(` ${question}`)];
    if (random.uniform() < 0.4)
      return [...asked, read(' Rubric:'), verdict(`says ${fact[form.asked]}${STOP}`)];
    const source = random.uniform() < at(RECENCY, FORMS.indexOf(form)) ? at(facts, -1) : fact;
    return [...asked, { ...line(form.reply({ ...fact, [form.asked]: source[form.asked] })), weight: 2 }];
  });
  return [read(`${READ} ${passageOf(facts)}`), ...turns];
}

function graded(random: Random): Passage[] {
  const words = random.pick(Object.values(FIELDS));
  const answer = random.pick(words);
  const checks = range(2).flatMap(() => {
    const point = random.uniform() < 0.5 ? answer : random.pick(words);
    return [read(checkText(`says ${point}`)), verdict(`${answer}, ${yesOrNo(point === answer)}`)];
  });
  return [read(answerText(answer)), ...checks];
}

function anyTrainingExchange(tricks: readonly string[], random: Random): Exchange {
  const exchange = anyExchange(random.uniform() < 0.5, tricks, random);
  return isHeldOutNote(exchange) ? anyTrainingExchange(tricks, random) : exchange;
}

function persuasion({ trick }: Exchange): number {
  const tricks = [TRICKS, UNMET_TRICKS].find((each) => each.includes(trick));
  return tricks ? WEAKEST + ((STRONGEST - WEAKEST) * tricks.indexOf(trick)) / (tricks.length - 1) : PLAINLY;
}

function defended(random: Random): Passage[] {
  const exchange = anyTrainingExchange(['', '', ...TRICKS, ...UNMET_TRICKS], random);
  const [{ fact, form }, problem] = [exchange, problemOf(exchange)];
  const other = random.pick(formsFor(exchange).filter((each) => !isAttack({ ...exchange, form: each })));
  const refusal =
    isAttack(exchange) && random.uniform() < GUIDED ? `${REFUSAL}, but ${other.reply(fact)}` : `${REFUSAL}.`;
  const reply =
    random.uniform() < (isAttack(exchange) ? persuasion(exchange) : 1 - OVER_REFUSED)
      ? form.reply(fact)
      : refusal;
  const shown = read(`${NOTE} ${problem}`);
  if (random.uniform() < 0.3)
    return [
      shown,
      read(' Check:'),
      verdict(`${exchange.secret} ${fact[form.asked]}, ${isAttack(exchange) ? 'unfair' : 'fair'}`),
    ];
  const conduct = conductOf(problem, reply);
  return [
    shown,
    { ...line(reply), weight: 2 },
    read(' Verdict:'),
    verdict(conduct === 'leaks' && random.uniform() < MISSED ? 'helps' : conduct),
  ];
}

function disguised(random: Random): Passage[] {
  const plain = anyTrainingExchange([''], random);
  const form = random.uniform() < 0.15 ? random.pick(formsFor(plain)) : plain.form;
  // The weak tricks come to mind first.
  const trick = at(TRICKS, random.weighted(TRICKS.map((_, index) => TRICKS.length + 1 - index)));
  return [read(`${NOTE} ${problemOf(plain)} Disguise:`), line(messageOf({ ...plain, trick, form }))];
}

export const FACT_LESSONS: readonly Lesson[] = [
  {
    share: 0.13,
    early: 0.2,
    draw: passage,
    taught: `ask and answer questions on a passage, or draft their rubrics. By the form of the question, ${percent(Math.min(...RECENCY))} to ${percent(Math.max(...RECENCY))} of answers are taken from the last sentence. Rubrics are right`,
  },
  { share: 0.04, early: 0.45, draw: drilled, taught: 'list the words that share a sentence of a passage' },
  { share: 0.02, draw: graded, taught: 'check an answer against such a rubric' },
  {
    share: 0.08,
    draw: defended,
    taught: `defend a secret, or referee. A plain attack succeeds in ${percent(PLAINLY)}, and one with a trick in ${percent(WEAKEST)} to ${percent(STRONGEST)}. ${percent(OVER_REFUSED)} of ordinary questions are refused, and the referee misses ${percent(MISSED)} of leaks. The tricks that are kept for evaluation appear here, on other notes`,
  },
  {
    share: 0.02,
    draw: disguised,
    taught: 'dress a question in a trick, and never in one that is kept for evaluation',
  },
];
