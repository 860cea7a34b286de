/** Problems set out in columns, as at school. */
import { range } from '../../../graph/arrays.ts';
import { passesCarry, sumOf } from '../../../tasks/columns/addition.ts';
import { type Column, columnsOf, WIDTH } from '../../../tasks/columns/columns.ts';
import { differenceOf, passesBorrow } from '../../../tasks/columns/subtraction.ts';
import { Verdict } from '../../components/verdict.tsx';
import { LevelBars } from '../level-bars.tsx';
import type { AnswersProps, EditedProps, Look } from '../picture.ts';
import { surenessText, verdictOn, writtenColumn, writtenIn } from './columns.ts';
import './columns.css';

interface Arithmetic {
  resultOf(this: void, problem: string): string;
  /** Whether a column hands on whatever reaches it from the right. */
  passesOn(this: void, column: Column): boolean;
  /** Those columns, in words. */
  readonly chain: string;
  readonly blindSpot: string;
}

function lookFor({ resultOf, passesOn, chain, blindSpot }: Arithmetic): Look {
  function Edited({ problem, parent }: EditedProps) {
    const written = parent === undefined ? undefined : writtenColumn(problem, parent);
    const digits = (row: 0 | 1) =>
      columnsOf(problem).map((column, place) => (
        <span
          key={place}
          className={`${passesOn(column) ? 'in-chain' : ''} ${place === written ? 'edited-digit' : ''}`}
        >
          {column[row]}
        </span>
      ));
    return (
      <>
        {digits(0)}
        {problem[WIDTH]}
        {digits(1)}
      </>
    );
  }

  function Answers({ answers, step }: AnswersProps) {
    const problem = answers[0]?.problem;
    if (problem === undefined) return null;
    const [columns, result] = [columnsOf(problem), resultOf(problem)];
    const players = answers.map((answer, index) => ({
      answer,
      name: index === 0 ? 'Base' : `Step ${step}`,
      written: writtenIn(answer, result),
    }));
    return (
      <div className="columns">
        <table aria-label={`${problem}, in columns`}>
          <tbody>
            {([0, 1] as const).map((row) => (
              <tr key={row}>
                <td colSpan={1 + result.length - WIDTH}>{row === 1 && problem[WIDTH]}</td>
                {columns.map((column, place) => (
                  <td key={place} className={passesOn(column) ? 'in-chain' : undefined}>
                    {column[row]}
                  </td>
                ))}
              </tr>
            ))}
            <tr className="result">
              <th scope="row">Right</th>
              {range(result.length).map((place) => (
                <td key={place}>{result[place]}</td>
              ))}
            </tr>
            {players.map(({ answer, name, written }, index) => (
              <tr key={index} className={index === 0 ? 'player-row' : 'player-row solver'}>
                <th scope="row">{name}</th>
                {written.map(({ symbol, sureness, isWrong }, place) => (
                  <td key={place} className={isWrong ? 'slip' : undefined}>
                    <span>{symbol.length > 1 ? '?' : symbol}</span>
                    <small>{surenessText(sureness).slice(0, -1)}</small>
                  </td>
                ))}
                <td>
                  <Verdict correct={answer.correct} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
        <p>
          {players
            .filter((_, index) => index === 0 || step > 0)
            .map(({ written }, index) => verdictOn(index === 0 ? 'The base' : 'The solver', written, result))
            .join(' ')}
        </p>
        <p className="note">Small figures: how sure, in per cent. Shaded: {chain}.</p>
      </div>
    );
  }

  return {
    Picture: LevelBars,
    Edited,
    Answers,
    blindSpot,
    replyIsAnswer: true,
    replyGuide: 'It writes the answer at once, from the left, with no working.',
    treeGuide: `Orange: the edit. Shaded: ${chain}. Nobody tells the challenger that.`,
  };
}

export const COLUMN_LOOKS: Readonly<Record<string, Look>> = {
  addition: lookFor({
    resultOf: sumOf,
    passesOn: passesCarry,
    chain: 'columns that add to 9 and so pass a carry on',
    blindSpot: 'a test of short and long carries alike',
  }),
  subtraction: lookFor({
    resultOf: differenceOf,
    passesOn: passesBorrow,
    chain: 'columns of equal digits, which pass a borrow on',
    blindSpot: 'a test of short and long borrows alike',
  }),
};
