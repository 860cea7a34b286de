import { writeFileSync } from 'node:fs';
import { compileKernels } from './compile-kernels.ts';

writeFileSync('src/engine/kernel/compiled.json', `${JSON.stringify(await compileKernels(), null, 2)}\n`);
