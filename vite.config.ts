import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';
import { LAZY, LAZY_FILE, lazyList } from './scripts/lazy-files.ts';
import { chunkFileNames, recipeConstants, SOURCE_GROUP } from './scripts/recipe-chunks.ts';
import { sharedWorkers } from './scripts/shared-workers.ts';
import { ISOLATION_HEADERS, LOCAL_HOST, LOCAL_PORT } from './src/cli/serving.ts';
import { embedScript } from './src/ui/embed/vite-plugin.ts';

/** Lets the worker show true progress on a compressed download, and refuse a damaged one. */
function fingerprint(file: string): { bytes: number; sha256: string } {
  const content = readFileSync(createRequire(import.meta.url).resolve(`onnxruntime-web/${file}`));
  return { bytes: content.length, sha256: createHash('sha256').update(content).digest('hex') };
}

/** Some static hosts serve `.mjs` with a type that browsers refuse to import. */
const output = {
  chunkFileNames,
  assetFileNames: ({ names }: { names: string[] }) =>
    `assets/[name]-[hash]${names[0]?.endsWith('.mjs') ? '.js' : '[extname]'}`,
};

/** Some hosts send their home page in place of a missing file. */
const onlyScripts = {
  cacheWillUpdate: ({ response }: { response: Response }) =>
    Promise.resolve(response.ok && !response.headers.get('content-type')?.includes('html') ? response : null),
};

const offline = VitePWA({
  injectRegister: false,
  manifest: {
    name: 'Sparring',
    short_name: 'Sparring',
    description: 'Small language models that improve themselves, in your browser.',
    theme_color: '#faf8f4',
    background_color: '#faf8f4',
    icons: [{ src: 'icon.svg', sizes: 'any', type: 'image/svg+xml' }],
  },
  workbox: {
    globPatterns: ['**/*.{html,js,css,woff2,svg,wasm}', 'lazy.json'],
    // The run's worker caches the one runtime that it uses, and its model, after checking them.
    globIgnores: ['**/ort[.-]*', 'assets/digits-*', ...LAZY.map((name) => `assets/${name}*`)],
    runtimeCaching: [
      {
        urlPattern: /\/assets\/ort\.[^/]*\.js$/,
        handler: 'CacheFirst',
        options: {
          cacheName: 'sparring-runtime',
          matchOptions: { ignoreVary: true },
          plugins: [{ cacheWillUpdate: () => Promise.resolve(null) }],
        },
      },
      {
        // Only the task that shows them fetches these. The page and the workers may each have a copy.
        urlPattern: /\/assets\/digits-[^/]*\.js$/,
        handler: 'CacheFirst',
        options: {
          cacheName: 'sparring-pictures',
          matchOptions: { ignoreVary: true },
          expiration: { maxEntries: 2 },
          plugins: [onlyScripts],
        },
      },
      {
        urlPattern: LAZY_FILE,
        handler: 'CacheFirst',
        options: {
          cacheName: 'sparring-optional',
          matchOptions: { ignoreVary: true },
          plugins: [onlyScripts],
        },
      },
    ],
    navigateFallback: null,
    ignoreURLParametersMatching: [/./],
    clientsClaim: true,
    // A new release waits until every tab has closed, so it can never replace the code of a run.
    skipWaiting: false,
  },
});

export default defineConfig({
  base: './',
  // A missing file should be a 404, not the page.
  appType: 'mpa',
  plugins: [react(), sharedWorkers, lazyList, embedScript(), offline],
  define: {
    ...(await recipeConstants()),
    RUNTIME_FINGERPRINTS: JSON.stringify({
      wasm: fingerprint('ort-wasm-simd-threaded.wasm'),
      webgpu: fingerprint('ort-wasm-simd-threaded.asyncify.wasm'),
    }),
  },
  build: {
    chunkSizeWarningLimit: 1200,
    rolldownOptions: {
      input: ['index.html', 'benchmark.html'].filter((page) => existsSync(page)),
      output: { ...output, codeSplitting: { groups: [SOURCE_GROUP] } },
    },
  },
  // With the default format, a dynamic import in a worker hangs once threads are on.
  worker: { format: 'es', rolldownOptions: { output } },
  // Finding a worker's dependency late would reload the page.
  optimizeDeps: { entries: ['*.html', 'workers/*.worker.ts'], exclude: ['onnxruntime-web'] },
  server: { headers: ISOLATION_HEADERS },
  preview: { headers: ISOLATION_HEADERS, host: LOCAL_HOST, port: LOCAL_PORT },
});
