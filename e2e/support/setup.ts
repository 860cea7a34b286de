import buildCli from '../../src/testing/built-cli.ts';
import { findChrome } from './browser.ts';
import { buildSite } from './site.ts';

/** The tests run on a fresh production build, unless `SPARRING_SITE_IS_BUILT` vouches for the one in `dist`. */
export default async function setup(): Promise<() => void> {
  findChrome();
  if (!process.env.SPARRING_SITE_IS_BUILT) await buildSite();
  return buildCli();
}
