/** The held-out split. It depends on the problem alone, so no seed or setting can move it. */
import { keyOf, Random } from '../graph/random.ts';
import type { OpenTask } from './task.ts';

const HELD_OUT_ONE_IN = 8;
export const EVALUATION_SIZE = 512;
/** After this many draws without a new held-out problem, a level has none left. */
const MOST_DRAWS = 4000;

export const isHeldOutForm = (form: string): boolean => keyOf('split', form) % HELD_OUT_ONE_IN === 0;

export function isHeldOut(task: OpenTask, problem: string): boolean {
  return task.isHeldOut?.(problem) ?? isHeldOutForm(task.canonical(problem));
}

export function trainingProblem(task: OpenTask, level: number, random: Random): string {
  for (let draw = 0; draw < MOST_DRAWS; draw++) {
    const problem = task.generate(level, random);
    if (!isHeldOut(task, problem)) return problem;
  }
  throw new Error(`Level ${level} of ${task.id} has no problem outside the held-out split`);
}

/** Finding a set takes thousands of draws, and every run of a task needs the same one. */
const found = new WeakMap<OpenTask, readonly string[]>();

/** Distinct held-out problems, as evenly spread over the levels as the small levels allow. */
export function evaluationSet(task: OpenTask): string[] {
  const problems = task.evaluation ?? found.get(task) ?? drawHeldOut(task);
  found.set(task, problems);
  return [...problems];
}

function drawHeldOut(task: OpenTask): string[] {
  const problems = new Set<string>();
  const random = new Random('evaluation');
  const addOne = (level: number): boolean => {
    for (let draw = 0; draw < MOST_DRAWS; draw++) {
      const problem = task.generate(level, random);
      if (isHeldOut(task, problem) && !problems.has(problem)) return problems.add(problem).size > 0;
    }
    return false;
  };
  let open = task.levels;
  while (problems.size < EVALUATION_SIZE && open.length > 0) {
    open = open.filter((level) => problems.size >= EVALUATION_SIZE || addOne(level));
  }
  return [...problems];
}
