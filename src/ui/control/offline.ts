import { notify } from '../state/store.ts';

/** The page works without a service worker, only not offline, so a refusal is no error. It never reloads. */
export async function workOffline(): Promise<void> {
  if (!import.meta.env.PROD) return;
  try {
    const registration = await navigator.serviceWorker.register('./sw.js');
    const announce = (): void => {
      if (!registration.waiting || !navigator.serviceWorker.controller) return;
      notify('update', 'info', 'A new version is ready. It takes over once you close every Sparring tab.');
    };
    announce();
    registration.addEventListener('updatefound', () =>
      registration.installing?.addEventListener('statechange', announce),
    );
  } catch {
    // Blocked by the browser, a sandboxed frame or plain HTTP.
  }
}
