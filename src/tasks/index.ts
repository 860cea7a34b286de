import { InputError, quoted } from '../model/errors.ts';
import { clock, clockFree } from './clock.ts';
import { countdown } from './countdown/countdown.ts';
import { maze } from './maze/maze.ts';
import { programs } from './programs/programs.ts';
import { sort } from './sort.ts';
import type { Task } from './task.ts';

export const TASKS: readonly Task[] = [clock, clockFree, maze, countdown, programs, sort];

export function taskNamed(id: string): Task {
  const task = TASKS.find((each) => each.id === id);
  if (!task)
    throw new InputError(`task: ${quoted(id)} is not one of ${TASKS.map((each) => each.id).join(', ')}`);
  return task;
}
