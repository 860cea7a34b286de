/** A memory's edits, and the exact resume of every recipe that keeps more than weights. */
import { describe, expect, it } from 'vitest';
import { makeExperiment } from '../../experiment/experiment.ts';
import { readLink, writeLink } from '../../experiment/link.ts';
import { readRunFile, writeRunFile } from '../../formats/run-file.ts';
import { AGENT_BASES } from '../../tasks/agents/index.ts';
import { search } from '../../tasks/agents/search/search.ts';
import { isHeldOut } from '../../tasks/split.ts';
import { RECIPES } from '../../testing/all-recipes.ts';
import { refusalOf } from '../../testing/refusals.ts';
import { bitsOf, finish, resumeRun, runTo, startRun } from '../../testing/runs.ts';
import { asEdited, credited, MEMORY_DEFAULTS, newEntry, retrieval } from './memory.ts';

const entry = (text, served = 0, uses = 0) => ({ ...newEntry(text, 1, '7: ada twin'), served, uses });
const MEMORY = [entry('twin @blog', 1, 4), entry('twin @wiki', 3, 3), entry('rival @news')];
const edited = (settings) => asEdited(search.world.notes, MEMORY, { ...MEMORY_DEFAULTS, ...settings });
const texts = (memory) => memory.map(({ text }) => text);

describe('a memory', () => {
  it('hands over the note that has served best on each relation of a question, or the one that is pinned', () => {
    expect(retrieval(search, edited({}))('7: ada twin friend').notes).toEqual(['twin @wiki']);
    expect(retrieval(search, edited({ 'memory.pinned': 'twin @blog' }))('7: ada twin').notes).toEqual([
      'twin @blog',
    ]);
  });

  it('forgets what served worst, and never what is pinned, which keeps its record', () => {
    expect(texts(edited({ 'memory.size': 2 }))).toEqual(['twin @wiki', 'rival @news']);
    expect(edited({ 'memory.size': 2, 'memory.pinned': ' Twin@blog ;;friend @mail;' })).toEqual([
      MEMORY[0],
      newEntry('friend @mail', 0, null),
    ]);
    expect(texts(edited({ 'memory.deleted': 'twin @wiki' }))).toEqual(['rival @news', 'twin @blog']);
  });

  it('credits a note only where it was handed over and put to the test', () => {
    const attempt = (notes, completion) => ({ completion, annotations: { notes } });
    const attempts = [
      attempt('twin @blog; rival @news', 'ada twin @blog →none ada twin @wiki →bob '),
      attempt('twin @wiki', 'ada twin @wiki →bob bob .'),
    ];
    expect(credited(search, MEMORY, [{ attempts }]).map(({ served, uses }) => [served, uses])).toEqual([
      [1, 5],
      [4, 4],
      [0, 0],
    ]);
  });

  it('refuses an entry that is not in the language, and names the setting', () => {
    const refusal = refusalOf(() =>
      makeExperiment({ recipe: 'mars', task: 'search', 'memory.pinned': 'twin @radio' }),
    );
    expect(refusal).toContain('memory.pinned: "twin @radio" is not a note');
  });

  it('takes edits in mid-run from a link, and keeps a deleted entry out', async () => {
    const settings = { recipe: 'mars', task: 'search', steps: 3, problems: 16, 'eval.every': 0 };
    const run = await runTo(await startRun(makeExperiment(settings)), 1);
    const [{ text: doomed }] = (await run.save()).checkpoint.state.memory;
    await run.dispose();
    const edits = [
      { step: 2, key: 'memory.deleted', value: doomed },
      { step: 3, key: 'memory.pinned', value: 'twin not @mail' },
    ];
    const { checkpoint } = await finish(
      await startRun((await readLink(writeLink(makeExperiment(settings, edits)))).experiment),
    );
    expect(texts(checkpoint.state.memory)).not.toContain(doomed);
    expect(checkpoint.state.memory[0].text).toBe('twin not @mail');
  });
});

const ofAgents = RECIPES.filter(
  ({ family, trial }) =>
    ['memory', 'evolution', 'search'].includes(family) ||
    AGENT_BASES.some(({ task }) => task.id === trial.task),
);

it.each(ofAgents)(
  '$id resumes from a file to the bit, and attempts nothing that is held out',
  async (recipe) => {
    const small = Object.entries({ problems: 6, exam: 6, students: 2, 'inner.steps': 1, 'round.steps': 2 });
    const own = Object.fromEntries(small.filter(([key]) => key in recipe.settings));
    const run = await startRun(
      makeExperiment({ recipe: recipe.id, ...recipe.trial, ...own, steps: 3, 'eval.every': 0 }),
    );
    const file = writeRunFile(await (await runTo(run, 1)).save());
    const straight = await finish(run);
    expect(bitsOf(await finish(await resumeRun(await readRunFile('half', file))))).toEqual(bitsOf(straight));
    const tried = straight.groups.filter(({ attempts }) => attempts.length > 0);
    expect(tried).not.toEqual([]);
    expect(tried.filter(({ problem }) => isHeldOut(run.task, problem))).toEqual([]);
  },
);
