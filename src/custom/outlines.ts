/** The outlines of the user's tasks. They serve for settings and menus; a run fills them in from a file or from code. */
import { InputError } from '../model/errors.ts';
import type { Format } from '../model/format.ts';
import { plainRoles, transcript } from '../model/plain-judging.ts';
import { type Base, DEFAULT_HUB_MODEL } from '../tasks/base.ts';
import { defineTask, type QuestionTask } from '../tasks/task.ts';

export const [OWN_PROBLEMS, OWN_TASK] = ['own-problems', 'own-task'];
/** The `model` of an own task until its base has been pretrained. */
export const UNTRAINED_BASE = 'own-base';
export const REPLY_TOKENS = 128;

/** Throws when it is asked anything that only the file or the code can tell. */
function outline(id: string, lacks: string): { task: QuestionTask; format: Format } {
  const lacking = (): never => {
    throw new InputError(lacks);
  };
  return {
    task: defineTask({ id, generate: lacking, isCorrect: lacking, readProblem: lacking, example: '' }),
    format: { stop: '', prompt: lacking, maxTokens: lacking, answerOf: lacking },
  };
}

export const NO_FILE = `data: the task ${OWN_PROBLEMS} needs a file of questions`;
export const NOT_JAVASCRIPT = 'JavaScript is needed, since the same code must run in a browser';
export const NO_CODE = `own.task: the task ${OWN_TASK} needs the code that defines it`;
const [fromFile, fromCode] = [outline(OWN_PROBLEMS, NO_FILE), outline(OWN_TASK, NO_CODE)];

export const ownProblemsBase: Base<QuestionTask> = {
  task: {
    ...fromFile.task,
    title: 'Your own problems',
    summary: 'Questions in ordinary language from a file of yours, put to a model from the hub.',
    canonical: (problem) => problem.normalize('NFKC').toLowerCase().replace(/\s+/g, ''),
    readProblem(typed) {
      if (typed.trim() === '') throw new InputError('The question is empty');
      return typed
        .trim()
        .normalize('NFC')
        .replace(/\p{Zs}/gu, ' ');
    },
    // Only the file knows an answer.
    isCorrect: () => false,
  },
  name: DEFAULT_HUB_MODEL,
  format: {
    stop: '',
    prompt: (problem) => problem,
    maxTokens: () => REPLY_TOKENS,
    answerOf: (_, completion) => completion.trim() || null,
    ...plainRoles({ framed: transcript, plain: (completion) => completion, prompt: (problem) => problem }),
  },
};

export const ownTaskBase: Base<QuestionTask> = {
  task: {
    ...fromCode.task,
    title: 'Your own task',
    summary: 'A task defined by a few lines of JavaScript, with a base that is pretrained for it.',
    levels: [],
  },
  name: UNTRAINED_BASE,
  format: fromCode.format,
};
