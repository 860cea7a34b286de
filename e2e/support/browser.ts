/** Finds the browsers that are installed, and launches Chromium the way every test and benchmark needs it. */
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from '@playwright/test';

const onPath = (names: readonly string[]): string[] =>
  (process.env.PATH ?? '').split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));

const onWindows = (program: string): string[] =>
  ['PROGRAMFILES', 'PROGRAMFILES(X86)', 'LOCALAPPDATA'].flatMap((variable) => {
    const folder = process.env[variable];
    return folder ? join(folder, program) : [];
  });

export function findChrome(): string {
  const given = process.env.CHROME_PATH;
  if (given && !existsSync(given)) throw new Error(`CHROME_PATH names ${given}, which does not exist`);
  const found = [
    ...(given ? [given] : []),
    ...onPath(['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome']),
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
    ...onWindows('Google/Chrome/Application/chrome.exe'),
    chromium.executablePath(),
  ].find((path) => existsSync(path));
  if (found) return found;
  throw new Error(
    'The browser tests need Chrome or Chromium. Install one (`npx playwright install chromium`, or on Debian ' +
      '`sudo apt-get install chromium`), or set CHROME_PATH to its program.',
  );
}

export function findFirefox(): string | undefined {
  return [
    ...(process.env.FIREFOX_PATH ? [process.env.FIREFOX_PATH] : []),
    ...onPath(['firefox-esr', 'firefox']),
    '/Applications/Firefox.app/Contents/MacOS/firefox',
    ...onWindows('Mozilla Firefox/firefox.exe'),
  ].find((path) => existsSync(path));
}

/** A second `--disable-features` replaces Playwright's, so these repeat it. */
const OFF_IN_PLAYWRIGHT = [
  'AimEnabled',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
  'SuppressFullscreenFromUnfocusedView',
  'TcpPortRandomizationWin',
  'ThirdPartyStoragePartitioning',
];
/** Each new window would load its address bar's menus and a spare process, for more than a second of a core. */
const UNUSED = ['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup', 'SpareRendererForSitePerProcess'];

/** WebGPU is on, which without a graphics card means SwiftShader, the software adapter. */
export function launchOptions(): { executablePath: string; args: string[] } {
  const off = `--disable-features=${[...OFF_IN_PLAYWRIGHT, ...UNUSED].join()}`;
  return { executablePath: findChrome(), args: ['--enable-unsafe-webgpu', '--disable-quic', off] };
}

export function launchChromium(): Promise<Browser> {
  return chromium.launch(launchOptions());
}
