/** What a paper says of its idea, put so that one comparison can test it. It is plain data. */
import type { SettingValues } from './settings.ts';

export const DIRECTIONS = ['higher', 'lower'] as const;
export type Direction = (typeof DIRECTIONS)[number];

/** What a recipe is measured against. It differs only in the idea. */
export interface Control {
  /** For the middle of a sentence. */
  readonly title: string;
  /**
   * Changes to the method's run. If they name another `recipe`, it starts from its own defaults and takes those of
   * the run's chosen settings that it has. Null is the untrained base.
   */
  readonly settings: SettingValues | null;
}

export interface Claim {
  /** What the paper says that its idea does, in one sentence. */
  readonly sentence: string;
  /** Why this situation calls for the idea, in one sentence. It was chosen to favour it. */
  readonly because: string;
  /** The settings that the method and its control share, over the latest defaults. */
  readonly situation: SettingValues & { readonly task: string; readonly tokens: number };
  /** One that both runs report. */
  readonly metric: string;
  /** Where the method should end, beside its control. */
  readonly direction: Direction;
  readonly control: Control;
  /** Other runs to show beside it, such as a ceiling. They have no say in the verdict. */
  readonly beside?: readonly Control[];
  /** How many fresh seeds test it, if tuning showed that the usual five are too few. */
  readonly seeds?: number;
  /** The first of them, if the recipe was changed after a test on the usual ones, which are then fresh no longer. */
  readonly firstSeed?: number;
  /** If it was not reproduced, what happened instead. */
  readonly seen?: string;
}
