import { expect, it } from 'vitest';
import { portableLog } from '../graph/portable-math.ts';
import { episodeOfLength, lossAndGradient } from '../testing/losses.ts';
import { nftLoss } from './nft-loss.ts';

const loss = nftLoss({ clipLow: 0, clipHigh: 0, kl: 0, klKind: 'k3' });

// In a group with a success rate p of ¼, so that the weight 1 − p is ¾.
it.each([
  ['a right reply', 0.75, 2, -0.75 * portableLog(2), -0.75],
  ['a wrong reply that has got rarer', -0.25, 0.5, -0.75 * portableLog(7 / 6), 0.75 * (1 / 6) * (6 / 7)],
  ['a wrong reply that has got likelier, where the floor lets the gradient through', -0.25, 2, 0, 0.5],
  ['a reply in a group with no signal', 0, 2, 0, 0],
])('costs %s', async (_, advantage, ratio, cost, slope) => {
  const example = { episode: episodeOfLength(1), inputs: { advantage, oldLogp: -2, weight: 1 } };
  const got = await lossAndGradient(loss, [example], [[portableLog(ratio) - 2]]);
  expect(got).toEqual({ loss: expect.closeTo(cost, 5) as number, gradient: [[expect.closeTo(slope, 5)]] });
});
