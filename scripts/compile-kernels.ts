import asc from 'assemblyscript/asc';

// Warning 112 is about vectors crossing into JavaScript, and ours only pass between kernels.
const OPTIONS =
  '--runtime stub --enable simd --optimizeLevel 3 --shrinkLevel 0 --converge --noAssert --disableWarning 112 --outFile kernels.wasm';

/** The content of `src/engine/kernel/compiled.json`. Base64 loads alike in a page, a worker and Node. */
export async function compileKernels(): Promise<{ about: string; wasm: string }> {
  let wasm = '';
  const { error } = await asc.main(['kernels/index.ts', ...OPTIONS.split(' ')], {
    stderr: process.stderr,
    writeFile(_name, content) {
      wasm = Buffer.from(content).toString('base64');
    },
  });
  if (error) throw new Error(`The kernels do not compile: ${error.message}`);
  return { about: 'Generated from kernels/ by `npm run build:kernels`.', wasm };
}
