import { expect, it } from 'vitest';
import { changesBetween, deleted, pinned, rewritten } from './memory-edits.ts';

const NOW = { pinned: ['twin @wiki'], deleted: ['rival @blog'], size: 64 };

it('never leaves an entry both pinned and deleted', () => {
  expect(pinned(NOW, 'rival @blog')).toMatchObject({ pinned: ['rival @blog', 'twin @wiki'], deleted: [] });
  expect(deleted(NOW, 'twin @wiki')).toMatchObject({ pinned: [], deleted: ['rival @blog', 'twin @wiki'] });
});

it('makes room for what is added to an emptied memory', () => {
  expect(pinned({ ...NOW, size: 0 }, 'twin @news').size).toBe(2);
});

it('rewrites an entry in one change, and changes nothing if the text is the same', () => {
  expect(changesBetween(NOW, rewritten(NOW, 'twin @wiki', 'twin @news'))).toEqual({
    'memory.pinned': 'twin @news',
    'memory.deleted': 'rival @blog; twin @wiki',
  });
  expect(changesBetween(NOW, rewritten(NOW, 'twin @wiki', 'twin @wiki'))).toEqual({});
});
