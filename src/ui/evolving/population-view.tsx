/** Who is alive in a population, and the family tree of one of them. */
import { useMemo, useState } from 'react';
import { z } from 'zod';
import { at } from '../../graph/arrays.ts';
import { lastOf } from '../../recipes/shared/lineage.ts';
import {
  fitnessOf,
  fittest,
  type Individual,
  type Member,
  populationSchema,
  textOf,
} from '../../recipes/shared/population.ts';
import type { Task } from '../../tasks/task.ts';
import { ProblemText } from '../arena/marks.tsx';
import { counted, fixed } from '../components/format.ts';
import { familyAround, type Row, rowsOf } from '../lineage/family.ts';
import { LineageTable } from '../lineage/lineage-table.tsx';
import { useLook } from '../pictures/index.ts';
import { taskOf, usePage } from '../state/store.ts';
import { useRecipeState } from './use-recipe-state.ts';
import { Awaited, ViewFrame } from './view-frame.tsx';

const stateSchema = z.object({ population: populationSchema });
const MOST_ROWS = 9;
const DIGITS = 3;
const EMPTY = '(empty)';

/** Members may be the task's own problems, which its look can draw, or anything else. */
function isProblem(task: Task, text: string): boolean {
  try {
    return task.readProblem(text) === text;
  } catch {
    return false;
  }
}

/** A list shows only what its edit added. */
function changeIn({ text, parent }: Row<Individual>): string {
  const [parts, inherited] = [text.split('; '), parent?.text.split('; ') ?? []];
  const added = parts.filter((part) => !inherited.includes(part));
  return added.length > 0 && added.length < parts.length ? `+ ${added.join('; ')}` : text || EMPTY;
}

function Descent({ member, alive }: { readonly member: Member; readonly alive: readonly Member[] }) {
  const [task, { Portrait, treeGuide = '' }] = [usePage(taskOf), useLook()];
  const isDrawn = Portrait && isProblem(task, textOf(member));
  const { edits } = lastOf(member);
  const descent =
    edits === 0
      ? 'This one is the first of its line.'
      : `This one is ${counted(edits, 'edit')} from the first of its line. ${isDrawn ? treeGuide : ''}`;
  const family = familyAround(member, alive, ({ text }) => text);
  return (
    <>
      {!isDrawn && (
        <p className="member-text">
          <code>{textOf(member) || EMPTY}</code>
        </p>
      )}
      <div className={isDrawn ? 'descent drawn' : 'descent'}>
        {isDrawn && (
          <Portrait problem={textOf(member)} parent={member.length > 1 ? at(member, 0).text : undefined} />
        )}
        <LineageTable
          // Beside a picture there is no room to scroll through every small edit.
          rows={rowsOf(family, ({ score }) => score, isDrawn ? MOST_ROWS : Number.POSITIVE_INFINITY)}
          columns={[isDrawn ? 'Change' : 'Member', 'Step', 'Fitness']}
          cells={(row) => [
            isDrawn ? (
              <ProblemText key="text" problem={row.text} parent={row.parent?.text} />
            ) : (
              <code key="text" title={row.text}>
                {changeIn(row)}
              </code>
            ),
            row.step,
            fixed(row.score, DIGITS),
          ]}
        />
      </div>
      <p className="note">The living, by fitness. {descent}</p>
    </>
  );
}

export function PopulationView() {
  const population = useRecipeState(stateSchema)?.population;
  const alive = useMemo(() => fittest(population ?? [], Number.POSITIVE_INFINITY), [population]);
  // A rank, since members come and go while the run plays.
  const [wanted, setRank] = useState(0);
  const rank = wanted < alive.length ? wanted : 0;
  const member = alive[rank];
  return (
    <ViewFrame title="Population" aside={member && `${alive.length} alive`}>
      {member ? (
        <>
          <fieldset className="row members">
            <legend className="unseen">The member whose family tree is shown</legend>
            {alive.map((each, index) => (
              <label key={index} className="chip" title={textOf(each)}>
                <input type="radio" name="member" checked={index === rank} onChange={() => setRank(index)} />
                <span className="unseen">Member {index + 1}, with fitness </span>
                {fixed(fitnessOf(each), DIGITS)}
              </label>
            ))}
          </fieldset>
          <Descent member={member} alive={alive} />
        </>
      ) : (
        <Awaited>Each member will appear here, with the line of edits that led to it.</Awaited>
      )}
    </ViewFrame>
  );
}
