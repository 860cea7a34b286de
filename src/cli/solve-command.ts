import { buffer } from 'node:stream/consumers';
import { Command } from 'commander';
import { decodeText } from '../custom/data/text.ts';
import { Engine } from '../engine/engine.ts';
import { loadExperiment } from '../experiment/experiment.ts';
import { baseFor } from '../experiment/registry.ts';
import { resolveBase, resolveRecipe } from '../experiment/resolve.ts';
import { chunks } from '../graph/arrays.ts';
import { solutionOf } from '../library/session.ts';
import { InputError } from '../model/errors.ts';
import type { Model } from '../model/format.ts';
import { loraTuning } from '../model/tuning.ts';
import { loadRun } from '../node/files.ts';
import { report } from '../node/report.ts';
import { nodeRuntime } from '../node/runtime.ts';
import { recipeNamed } from '../recipes/index.ts';
import { type Agent, SOLVER } from '../recipes/recipe.ts';
import { agentOf, evaluatorFor, observerOf } from '../run/evaluation.ts';
import { atPrecision, checkRunFitsModel, fitModel, loraOf, withPictures } from '../run/fit.ts';
import type { SavedRun } from '../run/record.ts';
import { settingsAt } from '../run/schedule.ts';
import type { Task } from '../tasks/task.ts';
import { openBase, showCode } from './custom.ts';
import { print } from './flags.ts';

const MOST_INPUT_BYTES = 16 * 2 ** 20;
const AT_ONCE = 256;

interface Flags {
  readonly run?: string;
  readonly task?: string;
  readonly model?: string;
  readonly json?: boolean;
}

async function* limited(input: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of input) {
    size += chunk.length;
    if (size > MOST_INPUT_BYTES)
      throw new InputError(`Standard input is over the limit of ${MOST_INPUT_BYTES / 2 ** 20} MB`);
    yield chunk;
  }
}

/** Checks every line before any is solved, so that output is all or nothing. */
function readProblems(task: Task, { tokenizer, format }: Model, text: string): string[] {
  return text.split(/\r\n|\r|\n/).flatMap((line, index) => {
    const typed = line.trim();
    try {
      if (typed === '') return [];
      const problem = task.readProblem(typed);
      tokenizer.encode(format.prompt(problem));
      return problem;
    } catch (error) {
      throw error instanceof InputError
        ? new InputError(`Standard input, line ${index + 1}: ${error.message}`)
        : error;
    }
  });
}

async function savedAgent({ experiment, checkpoint }: SavedRun): Promise<Agent | undefined> {
  if (!recipeNamed(experiment.settings.recipe).agent) return undefined;
  return agentOf(
    await resolveRecipe(experiment),
    checkpoint.state,
    settingsAt(experiment, checkpoint.step + 1),
  );
}

async function solve(flags: Flags): Promise<void> {
  const saved = flags.run === undefined ? undefined : await loadRun(flags.run);
  const { settings } =
    saved?.experiment ?? (await loadExperiment(flags.task === undefined ? {} : { task: flags.task }));
  const modelName = flags.model ?? settings.model;
  const weights = atPrecision(await openBase(modelName, saved?.attachments), settings);
  if (saved) showCode(saved.experiment);
  const base =
    flags.task === undefined ? await resolveBase(settings, saved?.attachments) : baseFor(flags.task);
  const [{ task }, model] = [base, await withPictures(base, fitModel(base, modelName, weights))];
  if (saved) checkRunFitsModel(saved, model);

  if (process.stdin.isTTY) report(`Type problems such as ${task.example}, one a line, and end with Ctrl-D.`);
  const problems = readProblems(
    task,
    model,
    decodeText('Standard input', await buffer(limited(process.stdin))),
  );
  const engine = new Engine(nodeRuntime(), model, loraTuning(model, loraOf(settings)));
  await engine.load(saved?.checkpoint.adapters ?? {});
  // A memory or a search belongs to the run's own task.
  const agent = saved && task.id === settings.task ? await savedAgent(saved) : undefined;
  const evaluator = evaluatorFor(task, observerOf(model, engine), () => agent);
  const [good, bad] = task.kind === 'game' ? ['legal', 'illegal'] : ['right', 'wrong'];
  for (const some of chunks(problems, AT_ONCE)) {
    for (const prediction of await evaluator.predict(saved ? SOLVER : null, some)) {
      const { problem, completion, answer, correct } = prediction;
      const mark = correct === undefined ? 'unknown' : correct ? good : bad;
      // A language model may write tabs and line breaks, which would break the table.
      const cells = [problem, completion, answer ?? 'no answer', mark].map((cell) =>
        cell.replace(/\p{Cc}/gu, ' '),
      );
      print(flags.json ? JSON.stringify(solutionOf(prediction)) : cells.join('\t'));
    }
  }
}

export function solveCommand(): Command {
  return new Command('solve')
    .description('answer problems from standard input, one a line, with the likeliest tokens')
    .option('--run <file>', "use this run's solver, not the base")
    .option('--task <id>', "by default the run's task, or clock")
    .option('--model <name>', 'a shipped base, a folder, or owner/name@commit on the hub')
    .option('--json', 'print one object for each problem')
    .action(solve);
}
