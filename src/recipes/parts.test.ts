import { expect, it } from 'vitest';
import { RECIPES } from '../testing/all-recipes.ts';
import { type Parts, QUESTIONS, type Question } from './parts.ts';
import { CHALLENGER } from './recipe.ts';
import { tunedFor } from './tuning.ts';

const WITHOUT_LABELS = ['vote', 'peers', 'confidence', 'author', 'model', 'prompt'];
const WITH_LABELS = ['verifier', 'shaped', 'teacher', 'game'];
const ADVANTAGES_OF: Partial<Record<Parts['update'], string[]>> = {
  group: ['grpo', 'grpo-verl'],
  centred: ['centred', 'rloo'],
  baseline: ['reinforce-pp'],
};

it.each(RECIPES)('$id names its parts, and they agree with its code', (recipe) => {
  const { parts, labelFree, players = [], needs } = recipe;
  if (!parts) return expect.unreachable('Every built-in recipe needs `parts`');
  const { source = 'uniform', advantage } = { ...recipe.defaults(tunedFor('clock')), ...recipe.revised };

  expect(labelFree ? WITH_LABELS : WITHOUT_LABELS).not.toContain(parts.reward);
  expect(parts.reward === 'game').toBe(needs.includes('game'));
  expect(parts.learners === 'pair').toBe(source === 'challenger' && players.includes(CHALLENGER));
  expect(parts.problems === 'solver').toBe(source === 'challenger' && !players.includes(CHALLENGER));
  const advantages = ADVANTAGES_OF[parts.update];
  if (advantages && advantage) expect(advantages).toContain(advantage);
});

it.each(Object.keys(QUESTIONS) as Question[])('every answer about %s is given by some recipe', (question) => {
  const given = new Set(RECIPES.map(({ parts }) => parts?.[question]));
  expect(given).toEqual(new Set(Object.keys(QUESTIONS[question].answers)));
});
