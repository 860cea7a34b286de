/** The tasks of agents, each with its base. */
import type { SymbolBase } from '../base.ts';
import type { VerifiedTask } from '../task.ts';
import { packing, packingFormat } from './packing/packing.ts';
import { packingPretraining } from './packing/pretraining.ts';
import { passageFormat, passages } from './passages/passages.ts';
import { passagePretraining } from './passages/pretraining.ts';
import { repairPretraining } from './repair/pretraining.ts';
import { repair, repairFormat } from './repair/repair.ts';
import { searchPretraining } from './search/pretraining.ts';
import { search, searchFormat } from './search/search.ts';
import { workshopPretraining } from './workshop/pretraining.ts';
import { windowFormat, workshop, workshopFormat, workshopWindow } from './workshop/workshop.ts';

type AgentBase = SymbolBase<VerifiedTask>;

export const searchBase: AgentBase = {
  task: search,
  name: 'search-1',
  format: searchFormat,
  pretraining: searchPretraining,
  speaks: 'search',
};
export const workshopBase: AgentBase = {
  task: workshop,
  name: 'workshop-1',
  format: workshopFormat,
  pretraining: workshopPretraining,
  speaks: 'workshop',
};
export const windowBase: AgentBase = { ...workshopBase, task: workshopWindow, format: windowFormat };
export const repairBase: AgentBase = {
  task: repair,
  name: 'repair-1',
  format: repairFormat,
  pretraining: repairPretraining,
  speaks: 'repair',
};
export const passageBase: AgentBase = {
  task: passages,
  name: 'passages-1',
  format: passageFormat,
  pretraining: passagePretraining,
  speaks: 'study',
};
export const packingBase: AgentBase = {
  task: packing,
  name: 'packing-1',
  format: packingFormat,
  pretraining: packingPretraining,
  speaks: 'packing',
};

export const AGENT_BASES = [searchBase, workshopBase, windowBase, repairBase, passageBase, packingBase];
