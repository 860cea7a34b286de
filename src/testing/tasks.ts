import { isRight, type Task } from '../tasks/task.ts';

/** Whether a reply, as the model would write it, gets full marks. */
export function earns(task: Task, problem: string, reply: string): boolean {
  return isRight(task, problem, task.answerOf(problem, reply));
}
