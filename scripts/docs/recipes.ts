/** The generated sections of docs/recipes.md. */
import { FAMILIES } from '../../src/recipes/families.ts';
import { RECIPES } from '../../src/recipes/index.ts';
import { type Recipe, suits } from '../../src/recipes/recipe.ts';
import {
  BUDGET,
  FIGURES,
  figuresOf,
  type Results,
  rowOf,
  SEEDS,
  shownSpread,
} from '../../src/run/results.ts';
import { TASKS } from '../../src/tasks/index.ts';
import { code, table } from './markdown.ts';

function byFamily(describe: (recipes: readonly Recipe[]) => string): string {
  return FAMILIES.map(
    ({ id, title }) => `### ${title}\n\n${describe(RECIPES.filter(({ family }) => family === id))}`,
  ).join('\n\n');
}

function resultRows(recipes: readonly Recipe[], results: Results): string {
  const rows = recipes.map(({ id, trial }) => {
    const row = rowOf(results, id);
    const blank = FIGURES.map(() => '');
    const verdict =
      row?.verdict === 'no clear difference' ? row.verdict : row ? `**${row.verdict}**` : 'not measured';
    return [
      code(id),
      code(trial.task),
      ...(row ? figuresOf(row.method) : blank),
      trial.control.title,
      ...(row ? figuresOf(row.control) : blank),
      verdict,
    ];
  });
  return table(['Recipe', 'Task', ...FIGURES, 'Control', ...FIGURES, 'Verdict'], rows);
}

function bases(results: Results): string {
  const lines = RECIPES.flatMap(({ id, trial }) => {
    const base = rowOf(results, id)?.base;
    return base
      ? `Untrained, the base of ${code(trial.task)} scores ${shownSpread(base.greedy)} greedy and ${shownSpread(base.passAt8)} pass@8.`
      : [];
  });
  return [...new Set(lines)].join(' ');
}

function describe(recipe: Recipe): string {
  const { id, title, summary, paper, departures, afterDescription, labelFree } = recipe;
  const tasks = TASKS.filter((task) => suits(recipe, task)).map((task) => code(task.id));
  return [
    `#### ${title} (${code(id)})`,
    summary,
    `${afterDescription ? 'After the description of' : 'From'} [${paper.title}](${paper.url}). ${labelFree ? 'It never sees the verifier. ' : ''}Tasks: ${tasks.join(', ')}.`,
    departures.map((departure) => `- ${departure}`).join('\n'),
  ].join('\n\n');
}

export function recipeSections(results: Results): Record<string, string> {
  const protocol = `Each run stops after ${BUDGET.toLocaleString('en')} sampled tokens. The seeds are ${SEEDS.join(', ')}.`;
  return {
    results: `${protocol} ${bases(results)}\n\n${byFamily((recipes) => resultRows(recipes, results))}`,
    methods: byFamily((recipes) => recipes.map(describe).join('\n\n')),
  };
}
