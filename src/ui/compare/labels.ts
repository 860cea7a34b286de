/** Names for runs, made from what sets each apart. */
import { recipeNamed } from '../../recipes/index.ts';
import { chosenSettings, type Edit, type Experiment } from '../../run/experiment.ts';
import { MOST_NAME_CHARACTERS } from '../../run/run-file.ts';
import { taskNamed } from '../../tasks/index.ts';

export const editLabel = ({ key, value }: Edit): string => `${key} = ${value}`;

export function runName(experiment: Experiment): string {
  const { recipe, task, ...rest } = chosenSettings(experiment);
  const pair = `${recipeNamed(String(recipe)).title} on ${taskNamed(String(task)).title}`;
  const settings = Object.entries(rest).map(([key, value]) => `${key} = ${value}`);
  return [pair, ...settings].join(', ').slice(0, MOST_NAME_CHARACTERS);
}

/** How `other` differs from `reference`. Another method or task brings its own defaults, which go unsaid. */
export function differences(other: Experiment, reference: Experiment): string[] {
  const [mine, theirs] = [other.settings, reference.settings];
  const pair = [
    ...(mine.recipe === theirs.recipe ? [] : [recipeNamed(mine.recipe).title]),
    ...(mine.task === theirs.task ? [] : [taskNamed(mine.task).title]),
  ];
  const chosen = { ...chosenSettings(reference), ...chosenSettings(other) };
  const settings = Object.keys(chosen)
    .filter((key) => key !== 'recipe' && key !== 'task' && key in mine && mine[key] !== theirs[key])
    .map((key) => `${key} = ${mine[key]}`);
  const editsOf = ({ edits }: Experiment): string[] =>
    edits.map((edit) => `${editLabel(edit)} from step ${edit.step}`);
  const edits = editsOf(other);
  if (edits.join() === editsOf(reference).join()) return [...pair, ...settings];
  return [...pair, ...settings, ...(edits.length > 0 ? edits : ['no changes in mid-run'])];
}
