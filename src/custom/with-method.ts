/** A recipe, extended by the hooks of a user's method. */
import { z } from 'zod';
import { InputError, quoted } from '../model/errors.ts';
import type { Recipe } from '../recipes/recipe.ts';
import type { SettingValues } from '../recipes/settings.ts';
import { isHeldOut } from '../tasks/split.ts';
import { isRight } from '../tasks/task.ts';
import { Hooks } from './hooks.ts';
import { type Declaration, METHOD, type MethodProgram } from './method-program.ts';
import { CODE_SETTINGS } from './settings.ts';

/** Refuses a method that the recipe cannot carry. */
export function checkExtends(recipe: Recipe, program: Declaration): void {
  if (program.extends !== recipe.id)
    throw new InputError(
      `${METHOD}: it extends ${quoted(program.extends)}, and this run's recipe is ${recipe.id}`,
    );
  const lacking = recipe.lacksHooks?.find((hook) => hook in program.lines);
  if (lacking) throw new InputError(`${METHOD}: a step of ${recipe.id} has no place for the hook ${lacking}`);
}

/** A link cannot tell the text "5" from a number. Code is left out, since hooks have no use for it. */
export function hookSettings(declared: SettingValues, settings: SettingValues): SettingValues {
  const given = Object.entries({ ...declared, ...settings }).filter(([key]) => !CODE_SETTINGS.includes(key));
  return Object.fromEntries(
    given.map(([key, value]) => [key, typeof declared[key] === 'string' ? String(value) : value]),
  );
}

export const stateWithMethod = ({ state }: Recipe) => z.object({ recipe: state, method: z.json() });

/** `programFor` gives the method as it stands at a step, since its code may be mended in mid-run. */
export function withMethod(
  recipe: Recipe,
  programFor: (settings: SettingValues) => Promise<MethodProgram>,
): Recipe {
  const { agent, evaluate } = recipe;
  const inner = (state: unknown): unknown => (state as { readonly recipe: unknown }).recipe;
  return {
    ...recipe,
    state: stateWithMethod(recipe),
    ...(agent && { agent: (state, settings) => agent(inner(state), settings) }),
    ...(evaluate && { evaluate: (given) => evaluate({ ...given, state: inner(given.state) }) }),
    async init(context) {
      return { recipe: await recipe.init(context), method: (await programFor(context.settings)).state };
    },
    async *step(context, before) {
      const state = before as { readonly recipe: unknown; readonly method: object };
      const program = await programFor(context.settings);
      const task = context.task.kind === 'game' ? undefined : context.task;
      const hooks = new Hooks(
        program,
        {
          ...context,
          settings: hookSettings(program.settings, context.settings),
          admit(typed) {
            const problem = context.task.readProblem(typed);
            return { problem, attempts: [], ...(task && isHeldOut(task, problem) && { heldOut: true }) };
          },
          isRight: (problem, { answer }) =>
            !task || task.unlabelled || recipe.labelFree ? null : isRight(task, problem, answer),
        },
        // Mended code may start more state than the first had.
        { ...program.state, ...state.method },
      );
      const phases = recipe.step({ ...context, intercept: hooks }, state.recipe);
      for (;;) {
        const next = await phases.next();
        if (next.done) return { recipe: next.value, method: hooks.state };
        const { phase, groups, metrics } = next.value;
        yield phase === 'update'
          ? { ...next.value, metrics: { ...metrics, ...hooks.afterStep(groups) } }
          : next.value;
      }
    },
  };
}
