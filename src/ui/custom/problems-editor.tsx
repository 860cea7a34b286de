import { TriangleAlert } from 'lucide-react';
import { useEffect, useMemo, useState } from 'react';
import { type Attached, attach, attachmentsOf, referenceIn } from '../../custom/attachments.ts';
import { OWN_TASK } from '../../custom/outlines.ts';
import { LAYOUT_SETTINGS, skipsRows, textOf } from '../../custom/settings.ts';
import type { DataPreview } from '../../experiment/data-preview.ts';
import { withMethodForData } from '../../experiment/data-settings.ts';
import { makeExperiment } from '../../experiment/experiment.ts';
import { TASKS, taskNamed } from '../../experiment/registry.ts';
import { messageOf } from '../../model/errors.ts';
import { recipeNamed } from '../../recipes/index.ts';
import type { SettingValues } from '../../recipes/settings.ts';
import type { Experiment, Settings } from '../../run/schedule.ts';
import { findAttachments } from '../../storage/attachments.ts';
import { Button } from '../components/button.tsx';
import { FileButton, FileDrop } from '../components/file-drop.tsx';
import { Picker } from '../components/picker.tsx';
import { switchTo } from '../control/player.ts';
import { keepFiles } from '../control/saving.ts';
import { useDraft, writeDraft } from '../drafts/drafts.ts';
import { useDataChoices } from '../drafts/use-data-choices.ts';
import { comingSettings, usePage } from '../state/store.ts';
import { bringData } from './bring.ts';
import { LayoutForm } from './layout-form.tsx';
import type { Job } from './own-worker.ts';
import { ReplyTrial, Rows } from './problem-rows.tsx';
import { isTrusted } from './trust.ts';
import { useTrial } from './use-trial.ts';

const SAMPLES = [
  'clock-sums.csv',
  'lists-to-sort.jsonl',
  'sums-without-answers.tsv',
  'word-problems.jsonl',
  'writing-prompts.csv',
];

const picked = (settings: SettingValues, keys: readonly string[]): SettingValues =>
  Object.fromEntries(Object.entries(settings).filter(([key]) => keys.includes(key)));

/** The open run's seed stays, with its model if the task does, and its method if that can train on the file. */
function experimentOn(file: Attached, reading: SettingValues, before: Settings): Promise<Experiment> {
  const task = textOf(reading, 'task');
  const kept = picked(
    before,
    task === before.task ? ['seed', 'model', 'own.task', 'own.steps', 'own.reward'] : ['seed'],
  );
  const settings = { ...kept, ...reading, data: file.value };
  const withRecipe = async (method: SettingValues): Promise<Experiment> =>
    makeExperiment(await withMethodForData({ ...settings, ...method }, taskNamed(task)));
  if (recipeNamed(before.recipe).family === 'challenger') return withRecipe({});
  return withRecipe({ recipe: before.recipe }).catch(() => withRecipe({}));
}

/** How the open run reads its file. What it leaves unset is none, and is not to be guessed. */
const choicesOf = (settings: SettingValues): SettingValues => ({
  ...Object.fromEntries(LAYOUT_SETTINGS.map((key) => [key, ''])),
  ...picked(settings, ['task', ...LAYOUT_SETTINGS, 'data.skip']),
});

function Preview({ file }: { readonly file: Attached }) {
  const { settings } = usePage((state) => state.experiment);
  const code = textOf(settings, 'own.task');
  const [choices, setChoices] = useDataChoices(
    file.value,
    settings.data === file.value ? choicesOf(settings) : {},
  );
  const [picking, pick] = useState(0);
  const [text, setText] = useDraft(`data.reply ${file.value}`);
  const [refusal, setRefusal] = useState<string>();
  const hasOwnTask = code !== '' && isTrusted(code);
  const job = useMemo<Job<DataPreview>>(
    () => (host) =>
      host.tryData(file, { ...choices, ...(hasOwnTask && { 'own.task': code }) }, { row: picking, text }),
    [file, choices, code, hasOwnTask, picking, text],
  );
  const { result, fault, isCurrent } = useTrial(job);
  const read = result?.read;

  async function train(reading: SettingValues): Promise<void> {
    try {
      const skipping = skipsRows(choices) && { 'data.skip': true };
      const experiment = await experimentOn(
        file,
        { ...reading, ...skipping },
        comingSettings(usePage.getState()),
      );
      await keepFiles(attachmentsOf(file));
      void switchTo(experiment);
      writeDraft('data', '');
      scrollTo({ top: 0 });
    } catch (error) {
      setRefusal(messageOf(error));
    }
  }

  const choose = (changes: SettingValues): void => setChoices({ ...choices, ...changes });
  const tasks = TASKS.filter(({ id, kind }) => kind !== 'game' && (id !== OWN_TASK || hasOwnTask));
  const task = textOf({ ...read?.settings, ...choices }, 'task');
  return (
    <>
      <h3>{referenceIn('data', file.value)?.name}</h3>
      {result && (
        <LayoutForm preview={result} choices={choices} choose={choose}>
          <Picker
            label="Read as"
            options={tasks.map(({ id, title }) => [id, title])}
            value={task}
            choose={(id) => choose({ task: id })}
          />
        </LayoutForm>
      )}
      <output className="findings" aria-label="What the file holds">
        {read?.warnings.map((warning) => (
          <span key={warning} className="caution">
            <TriangleAlert aria-hidden /> {warning}
          </span>
        ))}
        <span className="note">
          {!result && !fault && 'Reading…'}
          {read && [`Problems: ${read.summary}.`, ...read.notes].join(' ')}
          {read?.settings['data.answer'] === '' &&
            ' Without answers the solver learns from its own votes, and accuracy cannot be known.'}
        </span>
      </output>
      {result && <Rows {...result} />}
      {read && (
        <ReplyTrial
          rows={read.rows}
          reply={{ row: picking, text }}
          verdict={result.verdict}
          pick={pick}
          write={setText}
        />
      )}
      <p className="fault" aria-live="polite">
        {fault ?? result?.fault ?? refusal}
      </p>
      <div className="row">
        <Button
          primary
          disabled={!read || result.fault !== undefined || !isCurrent}
          onClick={() => read && void train(read.settings)}
        >
          Train on these problems
        </Button>
        {read && ![read.likeliest, OWN_TASK].includes(task) && (
          <Button onClick={() => choose({ task: read.likeliest })}>
            Read as “{taskNamed(read.likeliest).title}”
          </Button>
        )}
      </div>
    </>
  );
}

/** The file that was brought and not yet trained on, or else the open run's, if this browser has it. */
function useData(): Attached | undefined {
  const [brought] = useDraft('data');
  const value = usePage(
    ({ experiment, hold }) => brought || (hold ? '' : textOf(experiment.settings, 'data')),
  );
  const [file, setFile] = useState<Attached>();
  useEffect(() => {
    const reference = referenceIn('data', value);
    void findAttachments({ data: value }).then((found) => {
      const content = reference && found[reference.hash];
      setFile(content && attach(reference.name, content));
    });
  }, [value]);
  return file;
}

export function ProblemsEditor() {
  const file = useData();
  const onFiles = (files: File[]): void => void bringData(files);
  return (
    <>
      <FileDrop onFiles={onFiles}>
        <FileButton onFiles={onFiles}>Choose a file of problems</FileButton>
        or drop it here. It stays in this browser.
      </FileDrop>
      <p className="note row">
        Samples:
        {SAMPLES.map((name) => (
          <a key={name} href={`samples/${name}`} download>
            {name}
          </a>
        ))}
      </p>
      {file && <Preview key={file.value} file={file} />}
    </>
  );
}
