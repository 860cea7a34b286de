import { useMemo } from 'react';
import { formFields } from '../../experiment/schema.ts';
import { hasNoAccuracy } from '../charts/charted.ts';
import { LinkButton } from '../components/button.tsx';
import { usePaced } from '../components/use-paced.ts';
import { changeOrReport } from '../control/player.ts';
import { SettingField } from '../panels/setting-field.tsx';
import { recipeOf, taskOf } from '../state/store.ts';
import { BeTheJudge } from './be-the-judge.tsx';
import { Disagreements } from './disagreements.tsx';
import './judging.css';

/** Long enough to read a reply. */
const REDRAW_MS = 2500;
const STEPS = 3;

/** Under the charts of any method that has a judge. */
export default function JudgingPanel() {
  const page = usePaced(REDRAW_MS);
  const { settings } = page.experiment;
  const scenes = useMemo(
    () => page.scenes.filter(({ phase }) => phase === 'update').slice(-STEPS),
    [page.scenes],
  );
  const [task, recipe, { rubric }] = [taskOf(page), recipeOf(page), formFields(settings)];
  const readsRubric = rubric && recipe.validate?.({ ...settings, rubric: 'good sense' }, task) === null;
  const isFree = !page.view.lab && !page.view.embed;
  return (
    <div className="side-by-side judging">
      {!hasNoAccuracy(page) && <Disagreements scenes={scenes} />}
      {isFree && recipe.needs.includes('judging') && (
        <div className="judging-tools">
          {'choices' in settings && <BeTheJudge key={settings.task} scenes={scenes} />}
          {readsRubric && (
            <section aria-labelledby="rubric-title">
              <h2 id="rubric-title">Change what the judge looks for</h2>
              <SettingField name="rubric" field={rubric} />
            </section>
          )}
          {!('choices' in settings) && (
            <p>
              <LinkButton onClick={() => changeOrReport('recipe', 'rlhf')}>Be the judge yourself</LinkButton>
            </p>
          )}
        </div>
      )}
    </div>
  );
}
