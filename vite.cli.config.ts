import { defineConfig } from 'vite';

/** The installed `sparring` command. Two folders down, like its source, so that it finds the package's files. */
export default defineConfig({
  publicDir: false,
  build: {
    ssr: 'src/cli/main.ts',
    outDir: 'build/cli',
    target: 'node20',
    rolldownOptions: { output: { banner: '#!/usr/bin/env node' } },
  },
});
