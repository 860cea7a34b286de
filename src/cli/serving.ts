/** Always the same, because a browser keeps its saved runs by host and port. */
export const [LOCAL_HOST, LOCAL_PORT] = ['127.0.0.1', 7727];

/** Browsers allow wasm threads only on a page that is served with these. */
export const ISOLATION_HEADERS = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};
