/**
 * Elementary functions from + − × ÷ alone, which IEEE 754 fixes to the bit. `Math.exp` and its kin may differ
 * between browsers, and one differing bit would let two runs of one experiment drift apart.
 */

/** base to a whole, non-negative power. */
export function power(base: number, exponent: number): number {
  let result = 1;
  for (let rest = exponent, square = base; rest > 0; rest = Math.floor(rest / 2), square *= square) {
    if (rest % 2 === 1) result *= square;
  }
  return result;
}

export function portableExp(x: number): number {
  if (x < -745) return 0;
  if (x > 709) return Number.POSITIVE_INFINITY;
  const doublings = Math.round(x / Math.LN2);
  const rest = x - doublings * Math.LN2;
  let series = 1;
  for (let term = 14; term >= 1; term--) series = 1 + (series * rest) / term;
  return series * power(doublings < 0 ? 0.5 : 2, Math.abs(doublings));
}

export function portableLog(x: number): number {
  if (x === 0) return Number.NEGATIVE_INFINITY;
  if (!(x > 0)) return Number.NaN;
  if (x === Number.POSITIVE_INFINITY) return x;
  let doublings = 0;
  let rest = x;
  for (; rest > Math.SQRT2; doublings++) rest /= 2;
  for (; rest < Math.SQRT1_2; doublings--) rest *= 2;
  // ln r = 2 atanh((r − 1) / (r + 1))
  const z = (rest - 1) / (rest + 1);
  let series = 0;
  for (let odd = 23; odd >= 1; odd -= 2) series = 1 / odd + series * z * z;
  return 2 * z * series + doublings * Math.LN2;
}

export function portableSin(x: number): number {
  const angle = x - Math.round(x / (2 * Math.PI)) * 2 * Math.PI;
  let series = 1;
  for (let even = 28; even >= 2; even -= 2) series = 1 - (series * angle * angle) / (even * (even + 1));
  return angle * series;
}

export function portableCos(x: number): number {
  return portableSin(x + Math.PI / 2);
}
