/**
 * What a step did, on its way to the page. Its groups are thousands of small objects, and at full speed most are
 * never looked at. So they travel as one buffer, and become objects again only when they are first read.
 */
import { at } from '../graph/arrays.ts';
import { total } from '../learn/statistics.ts';
import type { Attempt, Group } from '../recipes/trace.ts';
import type { Scene, Snapshot, Turn } from './driver.ts';

/** JSON in UTF-8. */
export type PackedGroups = Uint8Array<ArrayBuffer>;

/** What the page reads of every step, shown or not. */
interface Outline {
  readonly problems: readonly (string | null)[];
  readonly attemptCount: number;
}

export interface PackedScene extends Omit<Scene, 'groups'> {
  readonly groups: PackedGroups;
  readonly outline: Outline;
}

export interface PackedTurn extends Omit<Turn, 'scenes'> {
  readonly scenes: PackedScene[];
}

export interface PackedSnapshot extends Omit<Snapshot, 'groups'> {
  readonly groups: PackedGroups;
}

/** Most attempts repeat an earlier one of their group, and are written as its index. */
type GroupOfRepeats = Omit<Group, 'attempts'> & { readonly attempts: readonly (Attempt | number)[] };

/** For plain data. */
function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return false;
  if (Array.isArray(a)) {
    if (!Array.isArray(b) || a.length !== b.length) return false;
    for (let index = 0; index < a.length; index++) {
      if (a[index] !== b[index] && !isSame(a[index], b[index])) return false;
    }
    return true;
  }
  for (const key in b) if (!(key in a)) return false;
  for (const key in a) if (!isSame(Reflect.get(a, key), Reflect.get(b, key))) return false;
  return true;
}

export function packGroups(groups: readonly Group[]): PackedGroups {
  const shortened = groups.map(
    (group): GroupOfRepeats => ({
      ...group,
      attempts: group.attempts.map((attempt, index) => {
        const first = group.attempts.findIndex(
          (other) => other.text === attempt.text && isSame(other, attempt),
        );
        return first < index ? first : attempt;
      }),
    }),
  );
  return new TextEncoder().encode(JSON.stringify(shortened));
}

export function unpackGroups(packed: PackedGroups): Group[] {
  return (JSON.parse(new TextDecoder().decode(packed)) as GroupOfRepeats[]).map((group) => ({
    ...group,
    attempts: group.attempts.map((each) =>
      typeof each === 'number' ? { ...(at(group.attempts, each) as Attempt) } : each,
    ),
  }));
}

class ArrivedScene implements Scene {
  readonly step: number;
  readonly phase: Scene['phase'];
  readonly outline: Outline;
  private content: PackedGroups | Group[];

  constructor({ step, phase, outline, groups }: PackedScene) {
    [this.step, this.phase, this.outline, this.content] = [step, phase, outline, groups];
  }

  get groups(): readonly Group[] {
    if (!Array.isArray(this.content)) this.content = unpackGroups(this.content);
    return this.content;
  }
}

/** Leaves a packed scene's groups as they are. */
export function outlineOf(scene: Scene): Outline {
  if (scene instanceof ArrivedScene) return scene.outline;
  return {
    problems: scene.groups.map(({ problem }) => problem),
    attemptCount: total(scene.groups.map(({ attempts }) => attempts.length)),
  };
}

export function packScene(scene: Scene): PackedScene {
  return { ...scene, groups: packGroups(scene.groups), outline: outlineOf(scene) };
}

export function unpackScene(packed: PackedScene): Scene {
  return new ArrivedScene(packed);
}
