import { expect, it } from 'vitest';
import { refusalOf } from '../testing/refusals.ts';
import { jsonBytes, parseJson } from './json-file.ts';
import { symbolTokenizer, tokenizerFile, tokenizerFileSchema } from './tokenizer.ts';

const SYMBOLS = ['.', '+', '+1', '1', '|', '\n', '🙂', '[', '\\', '-', '0'];
const tokenizer = symbolTokenizer(SYMBOLS);

it('prefers the longest symbol, and takes every symbol literally', () => {
  const text = '++11|\n🙂[\\-.';
  expect(tokenizer.encode(text)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 0]);
  expect(tokenizer.decode(tokenizer.encode(text))).toBe(text);
  expect(tokenizer.encode('')).toEqual([]);
});

it.each(['x', ' ', '\r', '😀'])('names %j, which it cannot read', (character) => {
  expect(refusalOf(() => tokenizer.encode(`1${character}1`))).toContain(`read ${JSON.stringify(character)}`);
});

it('keeps its ids through a file, although JSON objects list digits first', () => {
  expect(parseJson('t', jsonBytes(tokenizerFile(tokenizer)), tokenizerFileSchema).symbols).toEqual(SYMBOLS);
});

it.each([{ a: 0, b: 2 }, { a: 0, b: 0 }, { a: 1 }])('refuses the ids %j', (vocab) => {
  const file = jsonBytes({ model: { type: 'WordLevel', vocab } });
  expect(refusalOf(() => parseJson('t', file, tokenizerFileSchema))).toContain('must count up from 0');
});
