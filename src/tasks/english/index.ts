/** Three tasks in English, which share one base. */
import type { SymbolBase } from '../base.ts';
import type { VerifiedTask } from '../task.ts';
import { englishPretraining } from './pretraining/index.ts';
import { reading, readingFormat } from './reading.ts';
import { secret, secretFormat } from './secret.ts';
import { stories, storyFormat } from './stories.ts';

type EnglishBase = SymbolBase<VerifiedTask>;
const shared = { name: 'english-1', pretraining: englishPretraining };

export const storiesBase: EnglishBase = { ...shared, task: stories, format: storyFormat };
export const readingBase: EnglishBase = { ...shared, task: reading, format: readingFormat };
export const secretBase: EnglishBase = { ...shared, task: secret, format: secretFormat };

export const ENGLISH_BASES = [storiesBase, readingBase, secretBase];
