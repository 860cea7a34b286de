import { type Comparison, isBareBase } from '../../compare/comparison.ts';
import { ARMS } from '../../compare/measured.ts';
import { recipeNamed } from '../../recipes/index.ts';
import { differs, listed, type Respect, settingsOfBoth } from './differences.ts';
import { RespectsTable, type Titles } from './respects-table.tsx';

const isShared = ({ a, b }: Respect): boolean => a !== undefined && b !== undefined;

/** All that sets the two sides of a comparison apart. */
export function SettingDifferences({ a, b, titles }: Comparison & { readonly titles: Titles }) {
  if (isBareBase(b)) return <p className="note">The control is the same base, with no training at all.</p>;
  const [ours, theirs] = [a, b].map(({ settings }) => recipeNamed(settings.recipe).title);
  const settings = settingsOfBoth(a, b).filter(({ key }) => key !== 'recipe');
  const shared = settings.filter(isShared);
  const changed = shared.filter(differs);
  return (
    <>
      {changed.length > 0 && <RespectsTable heading="Settings" titles={titles} respects={changed} />}
      <p className="note">
        {changed.length > 0 ? 'The other' : 'All'} {shared.length - changed.length} settings that both have
        are the same. {ours !== theirs && `One runs the code of ${ours}, and the other that of ${theirs}.`}
      </p>
      {ARMS.map((arm) => {
        const own = settings.filter((each) => !isShared(each) && each[arm] !== undefined);
        return (
          own.length > 0 && (
            <p key={arm} className="note">
              Only {titles[arm]} has: {listed(own, arm)}.
            </p>
          )
        );
      })}
    </>
  );
}
