import { AGENT_BASES } from './agents/index.ts';
import { arithmeticBase } from './arithmetic.ts';
import { type Base, isSymbolBase, type SymbolBase } from './base.ts';
import { clockBase, clockFreeBase } from './clock.ts';
import { clockRareBase } from './clock-rare.ts';
import { additionBase } from './columns/addition.ts';
import { subtractionBase } from './columns/subtraction.ts';
import { countdownBase } from './countdown/countdown.ts';
import { countdownJudgedBase } from './countdown/judged.ts';
import { ENGLISH_BASES } from './english/index.ts';
import { kuhnPokerBase } from './games/kuhn-poker.ts';
import { ticTacToeBase } from './games/tic-tac-toe.ts';
import { mazeBase } from './maze/maze.ts';
import { handwritingBase } from './pictures/handwriting.ts';
import { programsBase } from './programs/programs.ts';
import { worksheetHardBase, worksheetTotalBase } from './review/variants.ts';
import { worksheetBase } from './review/worksheet.ts';
import { SCENE_BASES } from './scenes/index.ts';
import { sortBase } from './sort.ts';
import { calculatorBase, calculatorOffBase } from './tools/calculator-task.ts';

/** Every built-in task, with its base. */
export const BUILT_IN: readonly Base[] = [
  additionBase,
  subtractionBase,
  clockBase,
  clockFreeBase,
  clockRareBase,
  mazeBase,
  countdownBase,
  countdownJudgedBase,
  programsBase,
  sortBase,
  ticTacToeBase,
  kuhnPokerBase,
  calculatorBase,
  calculatorOffBase,
  worksheetBase,
  worksheetHardBase,
  worksheetTotalBase,
  handwritingBase,
  ...SCENE_BASES,
  ...ENGLISH_BASES,
  ...AGENT_BASES,
  arithmeticBase,
];

/** Those whose base is in `public/models`. */
export const SHIPPED_BASES: readonly SymbolBase[] = BUILT_IN.filter(isSymbolBase);
