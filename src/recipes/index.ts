/** Every recipe, by id. A recipe's code is loaded when it is chosen. */
import { InputError, messageOf, quoted } from '../model/errors.ts';
import type { Recipe } from './recipe.ts';

const MODULES: Readonly<Record<string, () => Promise<{ default: Recipe }>>> = {
  'weak-spots': () => import('./challenger/weak-spots.ts'),
  'self-play': () => import('./challenger/self-play.ts'),
  'r-zero': () => import('./challenger/r-zero.ts'),
  'absolute-zero': () => import('./challenger/absolute-zero.ts'),
  sqlm: () => import('./challenger/sqlm.ts'),
  'language-self-play': () => import('./challenger/language-self-play.ts'),
  serl: () => import('./challenger/serl.ts'),
  svs: () => import('./challenger/svs.ts'),
  eva: () => import('./challenger/eva.ts'),
  soar: () => import('./challenger/soar.ts'),
  diagevo: () => import('./challenger/diagevo.ts'),
  'search-self-play': () => import('./challenger/search-self-play.ts'),
  'self-play-swe': () => import('./challenger/self-play-swe.ts'),
  'self-challenging': () => import('./challenger/self-challenging.ts'),
  sesa: () => import('./challenger/sesa.ts'),
  'skill-sp': () => import('./challenger/skill-sp.ts'),
  spade: () => import('./challenger/spade.ts'),
  ttrl: () => import('./label-free/ttrl.ts'),
  srt: () => import('./label-free/srt.ts'),
  'evol-rl': () => import('./label-free/evol-rl.ts'),
  intuitor: () => import('./label-free/intuitor.ts'),
  rlsc: () => import('./label-free/rlsc.ts'),
  ettrl: () => import('./label-free/ettrl.ts'),
  'co-rl': () => import('./label-free/co-rl.ts'),
  rlccf: () => import('./label-free/rlccf.ts'),
  evolmm: () => import('./label-free/evolmm.ts'),
  sec: () => import('./curriculum/sec.ts'),
  ladder: () => import('./curriculum/ladder.ts'),
  evocot: () => import('./curriculum/evocot.ts'),
  self: () => import('./curriculum/self.ts'),
  grpo: () => import('./objective/grpo.ts'),
  'dr-grpo': () => import('./objective/dr-grpo.ts'),
  dapo: () => import('./objective/dapo.ts'),
  rloo: () => import('./objective/rloo.ts'),
  maxrl: () => import('./objective/maxrl.ts'),
  nft: () => import('./objective/nft.ts'),
  rloop: () => import('./objective/rloop.ts'),
  'evolution-strategies': () => import('./objective/evolution-strategies.ts'),
  spiral: () => import('./games/spiral.ts'),
  fxp: () => import('./games/fxp.ts'),
  retool: () => import('./tools/retool.ts'),
  agent0: () => import('./tools/agent0.ts'),
  'tool-r0': () => import('./tools/tool-r0.ts'),
  ragen: () => import('./tools/ragen.ts'),
  spear: () => import('./tools/spear.ts'),
  rise: () => import('./checking/rise.ts'),
  laser: () => import('./checking/laser.ts'),
  score: () => import('./checking/score.ts'),
  spc: () => import('./checking/spc.ts'),
  'multi-agent-evolve': () => import('./checking/multi-agent-evolve.ts'),
  sdpo: () => import('./distillation/sdpo.ts'),
  rlsd: () => import('./distillation/rlsd.ts'),
  'pi-play': () => import('./distillation/pi-play.ts'),
  visplay: () => import('./vision/visplay.ts'),
  evoquality: () => import('./vision/evoquality.ts'),
  'c2-evo': () => import('./vision/c2-evo.ts'),
  'syn-grpo': () => import('./vision/syn-grpo.ts'),
  doge: () => import('./vision/doge.ts'),
  'sc-captioner': () => import('./vision/sc-captioner.ts'),
  'agent0-vl': () => import('./vision/agent0-vl.ts'),
  'vlm-gym': () => import('./vision/vlm-gym.ts'),
  scs: () => import('./vision/scs.ts'),
  'self-rewarding': () => import('./judges/self-rewarding.ts'),
  'rubric-rl': () => import('./judges/rubric-rl.ts'),
  rlhf: () => import('./judges/rlhf.ts'),
  'meta-rewarding': () => import('./judges/meta-rewarding.ts'),
  sao: () => import('./judges/sao.ts'),
  rlsf: () => import('./judges/rlsf.ts'),
  'prompted-pairs': () => import('./judges/prompted-pairs.ts'),
  spo: () => import('./judges/spo.ts'),
  ser: () => import('./judges/ser.ts'),
  'constraint-rl': () => import('./judges/constraint-rl.ts'),
  'self-judge': () => import('./judges/self-judge.ts'),
  rler: () => import('./judges/rler.ts'),
  recurse: () => import('./judges/recurse.ts'),
  rlrf: () => import('./judges/rlrf.ts'),
  'llm-tutor': () => import('./judges/llm-tutor.ts'),
  scope: () => import('./judges/scope.ts'),
  comas: () => import('./judges/comas.ts'),
  'self-redteam': () => import('./secrets/self-redteam.ts'),
  triplay: () => import('./secrets/triplay.ts'),
  'alita-g': () => import('./memory/alita-g.ts'),
  sage: () => import('./memory/sage.ts'),
  inspo: () => import('./memory/inspo.ts'),
  lse: () => import('./memory/lse.ts'),
  icrl: () => import('./memory/icrl.ts'),
  icpo: () => import('./memory/icpo.ts'),
  mars: () => import('./memory/mars.ts'),
  'reflect-retry': () => import('./memory/reflect-retry.ts'),
  'theta-evolve': () => import('./evolution/theta-evolve.ts'),
  seal: () => import('./evolution/seal.ts'),
  derl: () => import('./evolution/derl.ts'),
  'reward-search': () => import('./evolution/reward-search.ts'),
  'population-training': () => import('./evolution/population-training.ts'),
  coerl: () => import('./evolution/coerl.ts'),
  evoscale: () => import('./evolution/evoscale.ts'),
  'rstar-math': () => import('./search/rstar-math.ts'),
  'scaling-inter': () => import('./search/scaling-inter.ts'),
  webrl: () => import('./search/webrl.ts'),
  'agent-evolver': () => import('./search/agent-evolver.ts'),
};

export const RECIPE_IDS: readonly string[] = Object.keys(MODULES);

const loaded = new Map<string, Recipe>();

export async function loadRecipe(id: string): Promise<Recipe> {
  const load = Object.hasOwn(MODULES, id) && MODULES[id];
  if (!load) throw new InputError(`recipe: ${quoted(id)} is not one of ${RECIPE_IDS.join(', ')}`);
  const { default: recipe } = await load().catch((cause: unknown) => {
    throw new InputError(`Cannot load the script of the method ${id}: ${messageOf(cause)}`, { cause });
  });
  loaded.set(id, recipe);
  return recipe;
}

export const loadAllRecipes = (): Promise<Recipe[]> => Promise.all(RECIPE_IDS.map(loadRecipe));

/** Whoever holds an experiment may ask for its recipe, since reading a link, a file or storage loads it. */
export function recipeNamed(id: string): Recipe {
  const recipe = loaded.get(id);
  if (recipe) return recipe;
  if (RECIPE_IDS.includes(id)) throw new Error(`The recipe ${id} has not been loaded`);
  throw new InputError(`recipe: ${quoted(id)} is not one of ${RECIPE_IDS.join(', ')}`);
}
