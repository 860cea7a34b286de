// The arithmetic of losses and the optimiser. Unlike the decoder's kernels these take any width, so they may
// read and write up to three numbers past a tensor's end. A truth value is a lane of all ones or all zeros.
import { Elementwise } from '../src/engine/kernel/elementwise-codes';
import { addProduct, F, V } from './vector';

// The bounds of x, 1 / ln 2, 1.5 · 2²³, −ln 2 in two parts, and Norbert Juffa's minimax coefficients.
// onnxruntime uses the same numbers, which is what makes a loss come out the same to the bit on both.
const EXP_CONSTANTS = memory.data<f32>([
  -103.972084, 88.77626, 1.442695, 12582912, -0.69314575, -1.4286068e-6, 0.00137805939, 0.0083731245,
  0.041669536, 0.16666472, 0.49999985, 1,
]);

function constant(index: usize): v128 {
  return v128.load32_splat(EXP_CONSTANTS + index * F);
}

function twoToThe(whole: v128): v128 {
  return i32x4.shl(i32x4.add(whole, i32x4.splat(127)), 23);
}

/** eˣ over the whole range of float32, since a probability must be able to vanish and a ratio to overflow. */
function wideExponential(x: v128): v128 {
  const held = f32x4.pmin(f32x4.pmax(x, constant(0)), constant(1));
  const shifted = addProduct(constant(3), held, constant(2));
  const doublings = f32x4.sub(shifted, constant(3));
  const rest = addProduct(addProduct(held, doublings, constant(4)), doublings, constant(5));
  let series = addProduct(constant(7), rest, constant(6));
  series = addProduct(constant(8), rest, series);
  series = addProduct(constant(9), rest, series);
  series = addProduct(constant(10), rest, series);
  series = addProduct(constant(11), rest, series);
  series = addProduct(constant(11), rest, series);
  // 2ⁿ alone may be out of range where the result is not, so it is applied in halves.
  const whole = i32x4.sub(shifted, constant(3));
  const half = i32x4.shr_s(whole, 1);
  return f32x4.mul(f32x4.mul(series, twoToThe(half)), twoToThe(i32x4.sub(whole, half)));
}

function logarithm(x: v128): v128 {
  return f32x4(
    Mathf.log(f32x4.extract_lane(x, 0)),
    Mathf.log(f32x4.extract_lane(x, 1)),
    Mathf.log(f32x4.extract_lane(x, 2)),
    Mathf.log(f32x4.extract_lane(x, 3)),
  );
}

function apply(operation: Elementwise, a: v128, b: v128, c: v128): v128 {
  switch (operation) {
    case Elementwise.Add:
      return f32x4.add(a, b);
    case Elementwise.Sub:
      return f32x4.sub(a, b);
    case Elementwise.Mul:
      return f32x4.mul(a, b);
    case Elementwise.Div:
      return f32x4.div(a, b);
    case Elementwise.Min:
      return f32x4.min(a, b);
    case Elementwise.Max:
      return f32x4.max(a, b);
    case Elementwise.Neg:
      return f32x4.neg(a);
    case Elementwise.Sqrt:
      return f32x4.sqrt(a);
    case Elementwise.Exp:
      return wideExponential(a);
    case Elementwise.Log:
      return logarithm(a);
    case Elementwise.Less:
      return f32x4.lt(a, b);
    case Elementwise.LessOrEqual:
      return f32x4.le(a, b);
    case Elementwise.Equal:
      return f32x4.eq(a, b);
    case Elementwise.Where:
      return v128.bitselect(b, c, a);
    case Elementwise.AddWhole:
      return i32x4.add(a, b);
    case Elementwise.MulWhole:
      return i32x4.mul(a, b);
    case Elementwise.TruthToFloat:
      return v128.and(a, constant(11));
    case Elementwise.FloatToWhole:
      return i32x4.trunc_sat_f32x4_s(a);
    case Elementwise.Copy:
      break;
  }
  return a;
}

function lanes(row: usize, at: usize, isWide: bool): v128 {
  return isWide ? v128.load(row + at) : v128.load32_splat(row);
}

/**
 * out [rows, columns] = the operation on a, b and c, of which it may ignore the last two. Each comes with the
 * bytes between its rows, which is 0 to repeat one row, and whether it has more than one column.
 */
export function elementwise(
  operation: Elementwise,
  out: usize,
  rows: usize,
  columns: usize,
  a: usize,
  aLine: usize,
  aIsWide: bool,
  b: usize,
  bLine: usize,
  bIsWide: bool,
  c: usize,
  cLine: usize,
  cIsWide: bool,
): void {
  const line = columns * F;
  for (let row: usize = 0; row < rows; row++, out += line, a += aLine, b += bLine, c += cLine) {
    for (let at: usize = 0; at < line; at += V) {
      const result = inline.always(
        apply(operation, lanes(a, at, aIsWide), lanes(b, at, bIsWide), lanes(c, at, cIsWide)),
      );
      v128.store(out + at, result);
    }
  }
}

/** out [rows] = the total, or else the largest, of each row of x [rows, columns], taken from left to right. */
export function reduceRows(out: usize, x: usize, rows: usize, columns: usize, isTotal: bool): void {
  for (let row: usize = 0; row < rows; row++) {
    const end = x + columns * F;
    let result = load<f32>(x);
    for (x += F; x < end; x += F) {
      const next = load<f32>(x);
      result = isTotal ? result + next : select(next, result, next > result);
    }
    store<f32>(out + row * F, result);
  }
}
