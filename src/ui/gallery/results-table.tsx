import { RECIPES } from '../../recipes/index.ts';
import { FIGURES, figuresOf } from '../../run/results.ts';
import { DataTable } from '../kit/data-table.tsx';
import { measured } from './measured.ts';

export function ResultsTable() {
  const rows = RECIPES.flatMap(({ id, title, trial }) => {
    const row = measured(id);
    return row
      ? [[title, row.verdict, ...figuresOf(row.method), trial.control.title, ...figuresOf(row.control)]]
      : [];
  });
  const columns = [
    'Method',
    'Verdict',
    ...FIGURES,
    'Control',
    ...FIGURES.map((name) => `Its ${name.toLowerCase()}`),
  ];
  return <DataTable label="Results" columns={columns} rows={rows} />;
}
