/** The CLI as a child process, in a folder of its own. */
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { SPARRING } from './command.ts';
import { QUICK } from './runs.ts';

export interface Outcome {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

export const QUICK_FLAGS = Object.entries(QUICK).flatMap(([key, value]) => ['--set', `${key}=${value}`]);

export class Terminal {
  readonly folder = mkdtempSync(join(tmpdir(), 'sparring-'));

  /** `program` is the arguments with which Node starts the CLI. */
  constructor(private readonly program: readonly string[] = SPARRING) {}

  path(name: string): string {
    return join(this.folder, name);
  }

  start(args: readonly string[]): ChildProcessWithoutNullStreams {
    return spawn(process.execPath, [...this.program, ...args], { cwd: this.folder });
  }

  async run(args: readonly string[], input: Uint8Array | string = ''): Promise<Outcome> {
    const child = this.start(args);
    // A child that refuses its flags may be gone before it reads.
    child.stdin.on('error', () => undefined).end(input);
    const [stdout, stderr] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    return { status: child.exitCode, stdout, stderr };
  }

  /** Standard output as JSON Lines. Failure throws. */
  async json<Line>(args: readonly string[], input?: Uint8Array | string): Promise<Line[]> {
    const { status, stdout, stderr } = await this.run([...args, '--json'], input);
    if (status !== 0) throw new Error(`Exit status ${status}: ${stderr}`);
    return stdout
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line) as Line);
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }
}
