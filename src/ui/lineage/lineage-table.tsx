import type { ReactNode } from 'react';
import { TableHead } from '../components/data-table.tsx';
import { Scroller } from '../components/scroller.tsx';
import type { Kin, Row } from './family.ts';
import './lineage.css';

interface Props<Each extends Kin> {
  readonly rows: readonly Row<Each>[];
  /** After the first, which holds the trunk. */
  readonly columns: readonly string[];
  cells(this: void, row: Row<Each>): readonly ReactNode[];
}

/** A family tree as a table, from the first of a line down to the last. */
export function LineageTable<Each extends Kin>({ rows, columns, cells }: Props<Each>) {
  return (
    <Scroller label="Edits, from the first to the last">
      <table className="lineage">
        <TableHead columns={['Edit', ...columns]} />
        <tbody>
          {rows.map((row, index) => (
            <tr key={index} className={row.isBranch ? 'branch' : row.skipped > 0 ? 'after-gap' : undefined}>
              <th scope="row" title={`Found at step ${row.step}`}>
                {row.isBranch && <span className="unseen">side branch, </span>}
                {row.edits}
              </th>
              {cells(row).map((cell, column) => (
                <td key={column}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
