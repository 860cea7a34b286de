import { expect, it } from 'vitest';
import { BUILT_IN } from '../../tasks/index.ts';
import { LOOKS } from './index.ts';

it.each(Object.keys(LOOKS))('the look of %s loads, and has boards if that task is a game', async (id) => {
  const [look, base] = [await LOOKS[id](), BUILT_IN.find(({ task }) => task.id === id)];
  expect(look).toHaveProperty('Picture');
  expect(look.game !== undefined).toBe(base.task.kind === 'game');
});
