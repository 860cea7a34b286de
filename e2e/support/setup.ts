import { findChrome } from './browser.ts';
import { buildSite } from './site.ts';

/** The tests always run on a fresh production build. */
export default async function setup(): Promise<void> {
  findChrome();
  await buildSite();
}
