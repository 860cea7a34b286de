import { Search } from 'lucide-react';
import { useState } from 'react';
import type { Scene } from '../../run/turns.ts';
import { Modal } from '../components/modal.tsx';
import { useLook } from '../pictures/index.ts';
import { usePage } from '../state/store.ts';
import { GroupDetail } from './group-detail.tsx';
import { mostTelling, problemText } from './groups.ts';

interface Choice {
  readonly scene: Scene;
  readonly group: number;
}

function Inspector(first: Choice) {
  const [{ scene, group }, choose] = useState(first);
  // The run may go on behind the inspector, so it keeps the steps that there were when it opened.
  const [scenes] = useState(() => {
    const others = usePage.getState().scenes.filter(({ step }) => step !== first.scene.step);
    return [...others, first.scene].sort((a, b) => b.step - a.step);
  });
  const { spoken } = useLook();
  const shown = scene.groups[group];
  const chooseStep = (step: number): void => {
    const next = scenes.find((each) => each.step === step);
    if (next) choose({ scene: next, group: mostTelling(next.groups) });
  };
  return (
    <>
      <div className="row">
        <label className="picker">
          Step
          <select value={scene.step} onChange={({ target }) => chooseStep(Number(target.value))}>
            {scenes.map(({ step }) => (
              <option key={step}>{step}</option>
            ))}
          </select>
        </label>
        <label className="picker">
          Problem
          <select value={group} onChange={({ target }) => choose({ scene, group: Number(target.value) })}>
            {scene.groups.map((each, index) => (
              <option key={index} value={index}>
                {each.problem && spoken ? spoken(each.problem) : problemText(each)}
              </option>
            ))}
          </select>
        </label>
      </div>
      {shown ? (
        <GroupDetail key={`${scene.step} ${group}`} group={shown} />
      ) : (
        <p>This step had no problems.</p>
      )}
    </>
  );
}

export function InspectButton(choice: Choice) {
  return (
    <Modal
      wide
      title="Inspector"
      description="Where every number comes from, for any problem of a recent step."
      trigger={
        <button type="button" className="link-button">
          <Search /> Inspect the numbers
        </button>
      }
    >
      <Inspector {...choice} />
    </Modal>
  );
}
