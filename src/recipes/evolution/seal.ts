/** SEAL (arXiv 2506.10943), for taking in knowledge; `departures` says where it differs. */
import { z } from 'zod';
import { at, chunks, range } from '../../graph/arrays.ts';
import { mean, shareOf } from '../../learn/statistics.ts';
import { exchange } from '../../model/episode.ts';
import {
  factsOf,
  linesIn,
  passageOf,
  questionsOn,
  REWRITE_TOKENS,
  rewritePrompt,
  statementOf,
} from '../../tasks/agents/passages/passages.ts';
import { isRight } from '../../tasks/task.ts';
import { arxiv, defineRecipe, type Sampler, type Sitting, SOLVER } from '../recipe.ts';
import { type Attempt, annotated, type Group, type Rollout, withRelated } from '../rollout.ts';
import { choiceSetting, numberSetting, type ValuesOf, wholeSetting } from '../settings.ts';
import { practiceSettings } from '../shared/hyperparameters.ts';
import { bestIndex, enrol, type Trial, trialsSchema } from '../shared/inner-runs.ts';
import { NO_ADVANTAGES } from '../shared/phrases.ts';
import { problemsOf } from '../shared/rewards.ts';
import { attempt, complete, uniformProblems, verify } from '../shared/sampling.ts';
import { imitate } from '../shared/training.ts';

const EDIT = 'self-edit';

const settings = {
  problems: wholeSetting(1, 512, {
    title: 'Passages in each step',
    description: 'Each has four facts, and eight questions.',
  }),
  groupSize: wholeSetting(2, 64, {
    title: 'Self-edits of each passage',
    description: 'Each trains a copy of the base, and the best is imitated.',
  }),
  'solver.lr': practiceSettings['solver.lr'],
  'inner.steps': wholeSetting(1, 100, {
    title: 'Steps of an inner run',
    description: 'The updates that a copy takes on one self-edit.',
  }),
  'inner.lr': numberSetting(0, 1, {
    title: 'Inner learning rate',
    description: 'The size of each of those updates.',
  }),
  study: choiceSetting(['self-edit', 'passage'], {
    title: 'A copy is trained on',
    description: 'What the model writes about the passage, or as a control on the passage as it stands.',
  }),
};

type Chosen = ValuesOf<typeof settings>;

/** `count` self-edits of each passage. One is a rewrite of each fact: [passages, count, facts]. */
async function selfEdits(
  sampler: Sampler,
  passages: readonly number[],
  count: number,
  temperature: number,
): Promise<Rollout[][][]> {
  const facts = passages.map(factsOf);
  const requests = facts
    .flat()
    .map((fact) => ({ prompt: rewritePrompt(fact), maxTokens: REWRITE_TOKENS, count }));
  const written = await complete(sampler, SOLVER, requests, { role: EDIT, purpose: EDIT, temperature });
  return chunks(written, at(facts, 0).length).map((byFact) =>
    range(count).map((column) => byFact.map((each) => at(each, column))),
  );
}

const textsFor = (passage: number, edit: readonly Rollout[], { study }: Chosen): string[] =>
  study === 'passage'
    ? factsOf(passage).map(statementOf)
    : edit.flatMap(({ completion }) => linesIn(completion));

/** An inner run: a blank adapter is trained on some texts, and then asked with none of them in view. */
async function studied(
  sampler: Sampler,
  texts: readonly string[],
  chosen: Chosen,
  { problems, count, purpose, temperature }: Sitting,
): Promise<Attempt[][]> {
  const { policy, tokenizer } = sampler;
  const targets = texts
    .map((text) => tokenizer.encode(text))
    .map((tokens) => ({ episode: exchange(tokens.slice(0, 1), tokens.slice(1)), weight: 1 }));
  const student = await enrol(sampler, null, 1);
  const answers = await student.each(async (adapter) => {
    for (const _ of range(targets.length > 0 ? chosen['inner.steps'] : 0))
      await imitate(policy, adapter, targets, chosen['inner.lr']);
    return attempt(sampler, adapter, problems, count, purpose, temperature);
  });
  await student.dismiss();
  return at(answers, 0);
}

/** The copy that learnt a fact best, unless most did as well. `scores` is [copies, facts]. */
function winnerFor(scores: readonly (readonly number[])[], fact: number): number | undefined {
  const onFact = scores.map((byFact) => at(byFact, fact));
  const best = bestIndex(onFact);
  return shareOf(onFact, (score) => score === onFact[best]) <= 0.5 ? best : undefined;
}

const isImitated = ({ annotations }: Rollout): boolean => annotations?.imitated === true;

export default defineRecipe({
  id: 'seal',
  title: 'SEAL',
  summary:
    'Given a passage, the model writes its own training data. A copy is trained on that and then questioned, and the model learns to write what its copies learn most from.',
  paper: arxiv('2506.10943', 'Self-Adapting Language Models'),
  departures: [
    'A self-edit is written fact by fact, and each part is chosen by the questions on its own fact. It has no say in how the copy is trained.',
    'Each is tried once, on a copy of the base and not of the model that wrote it. The authors try it three times.',
    'Each step is a small round of imitating the best self-edits. The paper has two large ones.',
  ],
  family: 'evolution',
  parts: { problems: 'generator', reward: 'verifier', learners: 'teacher', update: 'imitation' },
  phases: {
    propose: 'Passages',
    edit: 'Several self-edits of each',
    exam: 'A copy trains on each, and is questioned',
    update: 'Imitate the best self-edit',
  },
  idea: 'exam',
  trial: { task: 'passages' },
  claim: {
    sentence:
      'Training on its own learned rewrite of a passage teaches a model more of it than training on the passage does.',
    because:
      'Half the questions ask a fact from its other end, which a model does not get from reading it one way round.',
    situation: { task: 'passages', tokens: 20_000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: {
      title: 'training on the raw passage',
      settings: { study: 'passage', 'inner.steps': 40, steps: 0, tokens: 0 },
    },
    beside: [{ title: 'the self-edits of the untrained base', settings: null }],
  },
  needs: ['study', 'verifier'],
  paysItself: true,
  settings,
  defaults: () => ({
    steps: 36,
    'eval.every': 6,
    problems: 2,
    groupSize: 4,
    'solver.lr': 0.005,
    'inner.steps': 16,
    'inner.lr': 0.006,
    study: 'self-edit' as const,
  }),
  lacksHooks: ['problems', ...NO_ADVANTAGES],
  state: z.object({ trials: trialsSchema }),
  init: () => ({ trials: [] }),
  agent: (_, chosen) => async (sampler, sitting) => {
    const passages = [...new Set(sitting.problems.map(passageOf))];
    const edits = await selfEdits(sampler, passages, 1, 0);
    const answers = new Map<string, Attempt[]>();
    for (const [row, passage] of passages.entries()) {
      const problems = sitting.problems.filter((problem) => passageOf(problem) === passage);
      const texts = textsFor(passage, at(at(edits, row), 0), chosen);
      const sat = await studied(sampler, texts, chosen, {
        ...sitting,
        problems,
        purpose: `${sitting.purpose} ${passage}`,
      });
      for (const [index, problem] of problems.entries())
        answers.set(
          problem,
          at(sat, index).map((each) => annotated(each, { 'trained on': texts.join(' ') })),
        );
    }
    return sitting.problems.map((problem) => answers.get(problem) ?? []);
  },

  async *step(context) {
    const { task, policy, settings: chosen } = context;
    const proposed = uniformProblems(context, chosen.problems);
    yield { phase: 'propose', groups: proposed };

    const passages = problemsOf(proposed).map(passageOf);
    const edits = await selfEdits(context, passages, chosen.groupSize, 1);
    yield { phase: 'edit', groups: proposed.map((group, row) => withRelated(group, at(edits, row).flat())) };

    const [groups, trials, winners]: [Group[], Trial[], Rollout[]] = [[], [], []];
    for (const [row, passage] of passages.entries()) {
      const [group, problems] = [at(proposed, row), questionsOn(passage)];
      const sit = async (texts: readonly string[], purpose: string) => {
        const answers = (
          await studied(context, texts, chosen, {
            problems,
            count: 1,
            purpose: `${purpose} ${row}`,
            temperature: 0,
          })
        ).flat();
        const marks = answers.map(({ answer }, index) => Number(isRight(task, at(problems, index), answer)));
        const byFact = chunks(marks, 2).map(mean);
        return {
          texts,
          byFact,
          score: mean(marks),
          shown: at(answers, problems.indexOf(group.problem ?? '')),
        };
      };
      const { score: before } = await sit([], 'unread');
      const results = [];
      for (const [column, edit] of at(edits, row).entries())
        results.push(await sit(textsFor(passage, edit, chosen), `exam ${column}`));
      const scores = results.map(({ byFact }) => byFact);
      const paid = scores.map((byFact, column) =>
        at(at(edits, row), column).map((each, fact) => ({
          ...annotated(each, { copy: column + 1, imitated: column === winnerFor(scores, fact) }),
          terms: [{ name: "its copy's score on this fact", value: at(byFact, fact) }],
        })),
      );
      winners.push(...paid.flat().filter(isImitated));
      trials.push(
        ...results.map(({ texts, score }, column) => ({
          taught: texts.join(' '),
          before,
          after: score,
          kept: at(paid, column).some(isImitated),
        })),
      );
      const attempts = results.map(({ shown, texts }) => annotated(shown, { 'trained on': texts.join(' ') }));
      groups.push(verify(task, { ...group, attempts, related: paid.flat() }));
    }
    yield { phase: 'exam', groups };

    const targets = winners.map(({ episode }) => ({ episode, weight: 1 }));
    const metrics = targets.length > 0 ? await imitate(policy, SOLVER, targets, chosen['solver.lr']) : {};
    yield { phase: 'update', groups, metrics };
    return { trials };
  },
});
