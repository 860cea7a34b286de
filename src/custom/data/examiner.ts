/** How a row is put to a model, and how a reply to it is marked. A run and its preview share this. */
import type { Message } from '../../model/tokenizer.ts';
import type { Base } from '../../tasks/base.ts';
import type { VerifiedTask } from '../../tasks/task.ts';
import { loadMarker, type MarkedProblem, type Marker } from '../marking/index.ts';
import { OWN_PROBLEMS } from '../outlines.ts';
import { compactAnswer } from './answers.ts';
import { type Entry, writtenBy } from './problem-set.ts';
import { transcriptOf } from './rows.ts';

export type Posed = Pick<Entry, 'problem' | 'lead' | 'question' | 'choices' | 'references'>;

export interface Examiner {
  messages(this: void, posed: Posed): Message[];
  /** The messages as one text. */
  prompt(this: void, posed: Posed): string;
  /** The answer that a completion gives, or null. */
  read(this: void, posed: Posed, completion: string): string | null;
  isRight(this: void, posed: Posed, answer: string): boolean;
}

const markedProblem = (posed: Posed, answer = posed.references[0]): MarkedProblem => ({
  question: transcriptOf(posed),
  answer: answer ?? null,
  choices: posed.choices.length > 0 ? posed.choices : undefined,
});

export function examinerInWords({ instruction, read, isRight }: Marker): Examiner {
  const asked = (posed: Posed): string =>
    `${posed.question}\n\n${instruction(markedProblem(posed))}`.trimEnd();
  return {
    messages: (posed) => [...posed.lead, { role: 'user', content: asked(posed) }],
    prompt: (posed) => transcriptOf({ lead: posed.lead, question: asked(posed) }),
    read: (posed, completion) => read(markedProblem(posed), completion),
    isRight: (posed, answer) => posed.references.some((each) => isRight(markedProblem(posed, each), answer)),
  };
}

/** For a judge, which reads the whole of a reply. A question with no reference is asked just as it was written. */
function openEnded(marked: Examiner): Examiner {
  const asWritten = examinerInWords({ instruction: () => '', read: () => null, isRight: () => false });
  const asking = ({ references }: Posed): Examiner => (references.length > 0 ? marked : asWritten);
  return {
    messages: (posed) => asking(posed).messages(posed),
    prompt: (posed) => asking(posed).prompt(posed),
    read: (_, completion) => completion.trim() || null,
    isRight(posed, reply) {
      const answer = marked.read(posed, reply);
      return answer !== null && marked.isRight(posed, answer);
    },
  };
}

function examinerInNotation(base: Base<VerifiedTask>): Examiner {
  const { task, format } = base;
  return {
    messages: ({ problem }) => [{ role: 'user', content: format.prompt(problem) }],
    prompt: ({ problem }) => format.prompt(problem),
    read: ({ problem }, completion) => format.answerOf(problem, completion),
    isRight: ({ problem, references }, answer) =>
      references.length === 0
        ? task.isCorrect(problem, answer)
        : references.some(
            (each) => compactAnswer(writtenBy(base, problem, each) ?? each) === compactAnswer(answer),
          ),
  };
}

export async function examinerFor(base: Base<VerifiedTask>, isJudged = false): Promise<Examiner> {
  if (base.task.id !== OWN_PROBLEMS) return examinerInNotation(base);
  const marked = examinerInWords(await loadMarker());
  return isJudged ? openEnded(marked) : marked;
}

/** The rows whose answers the task's own rule rejects. */
export function disputedBy(base: Base<VerifiedTask>, entries: readonly Entry[]): Entry[] {
  const { task } = base;
  const isAgreed = ({ problem, references }: Entry): boolean =>
    references.length === 0 ||
    references.some((each) => task.isCorrect(problem, writtenBy(base, problem, each) ?? each));
  return task.id === OWN_PROBLEMS ? [] : entries.filter((entry) => !isAgreed(entry));
}
