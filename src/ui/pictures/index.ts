import type { ComponentType } from 'react';
import { ClockTable } from './clock-table.tsx';
import type { PictureProps } from './picture.ts';

/** By task id. A task that is not here gets its accuracy by level. */
export const PICTURES: Readonly<Record<string, ComponentType<PictureProps>>> = {
  clock: ClockTable,
  'clock-free': ClockTable,
};
