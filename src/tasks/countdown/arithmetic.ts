/** The rules of countdown: start from one number, and add, subtract or multiply by each of the others in turn. */

/** No running total may leave 0 to this. */
export const LARGEST = 15;
export const SIGNS = ['+', '-', '*'] as const;

export interface Move {
  readonly sign: string;
  readonly number: number;
  /** The running total after the move. */
  readonly total: number;
}

export function applied(total: number, sign: string, number: number): number {
  return sign === '+' ? total + number : sign === '-' ? total - number : total * number;
}

export function without(numbers: readonly number[], number: number): number[] {
  return numbers.toSpliced(numbers.indexOf(number), 1);
}

/** Every legal move. With no total yet, a move only picks the number to start from, and has no sign. */
export function movesFrom(total: number | null, numbers: readonly number[]): Move[] {
  return [...new Set(numbers)].flatMap((number) =>
    total === null
      ? [{ sign: '', number, total: number }]
      : SIGNS.map((sign) => ({ sign, number, total: applied(total, sign, number) })).filter(
          (move) => move.total >= 0 && move.total <= LARGEST,
        ),
  );
}

/** Keyed by total and numbers left, of which there are a few thousand pairs. */
const endings = new Map<string, number>();

/** Bit t is set if using up the numbers, which are in order, can end on t. */
function endingsFrom(total: number | null, numbers: readonly number[]): number {
  if (numbers.length === 0) return 1 << (total ?? 0);
  const key = `${total} ${numbers.join('')}`;
  const bits =
    endings.get(key) ??
    movesFrom(total, numbers).reduce(
      (found, move) => found | endingsFrom(move.total, without(numbers, move.number)),
      0,
    );
  endings.set(key, bits);
  return bits;
}

export function canReach(target: number, total: number | null, numbers: readonly number[]): boolean {
  return ((endingsFrom(total, numbers) >> target) & 1) === 1;
}
