import type { ReactNode } from 'react';
import type { Entry } from '../../recipes/shared/memory.ts';
import { percent } from '../components/format.ts';

interface Props {
  readonly entry: Entry;
  readonly isPinned: boolean;
  readonly isEditing: boolean;
  /** Its buttons, unless it is only to be read. */
  readonly children: ReactNode;
}

export function EntryRow({
  entry: { text, step, source, uses, served },
  isPinned,
  isEditing,
  children,
}: Props) {
  return (
    <tr className={isEditing ? 'editing' : undefined}>
      <th scope="row">
        <code>{text}</code>
        <span className="origin">
          {source === null ? `step ${step}, from you` : `step ${step}, from ${source}`}
          {isPinned && <b> · pinned</b>}
        </span>
      </th>
      <td>
        {uses === 0 ? (
          <span className="aside">untried</span>
        ) : (
          <span className="solved">
            <span className="track">
              <span style={{ width: percent(served / uses) }} />
            </span>
            {served} of {uses}
          </span>
        )}
      </td>
      {children && <td className="actions">{children}</td>}
    </tr>
  );
}
