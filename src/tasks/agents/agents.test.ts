/** The tasks of agents: their splits, their verifiers against cheats, and what people type. */
import { describe, expect, it, vi } from 'vitest';
import { range } from '../../graph/arrays.ts';
import { Random } from '../../graph/random.ts';
import { symbolTokenizer } from '../../model/tokenizer.ts';
import { refusalOf } from '../../testing/refusals.ts';
import { countdown } from '../countdown/countdown.ts';
import { evaluationSet, isHeldOut, trainingProblem } from '../split.ts';
import { isRight } from '../task.ts';
import { readFormula } from './formula.ts';
import { AGENT_BASES } from './index.ts';
import { centresOf, packing, patched, radiiOf, reportOn, scoreOf } from './packing/packing.ts';
import { factsOf, passages } from './passages/passages.ts';
import { PEOPLE, RELATIONS } from './people.ts';
import { repair, repairFormat } from './repair/repair.ts';
import { questionIn, withDocuments } from './search/proposing.ts';
import { answerUnder, related, SHELVING, SOURCES, search } from './search/search.ts';
import { STATION_OF, STATIONS } from './workshop/bench.ts';
import { workshop, workshopWindow } from './workshop/workshop.ts';

/** The completion that comes of taking these turns in an environment. */
function played(environment, turns: string[]): string {
  let [{ state, observation }, completion] = [environment.reset(), ''];
  for (const turn of turns) {
    if (!observation) break;
    ({ state, observation } = environment.step(state, turn));
    completion += turn + (observation?.text ?? '');
  }
  return completion;
}

describe.each(AGENT_BASES)('$task.id', ({ task, format, pretraining }) => {
  const random = new Random('contract', task.id);
  const problems = task.levels.flatMap((level) => range(20).map(() => trainingProblem(task, level, random)));

  it('holds out 512 problems of every level, and trains on no form of them', () => {
    const heldOut = evaluationSet(task);
    const forms = new Set(heldOut.map(task.canonical));
    expect(new Set(heldOut).size).toBe(512);
    expect(new Set(heldOut.map(task.levelOf))).toEqual(new Set(task.levels));
    expect(heldOut.filter((problem) => !isHeldOut(task, problem))).toEqual([]);
    expect(problems.filter((problem) => forms.has(task.canonical(problem)))).toEqual([]);
  });

  it('is pretrained on the same texts if every other problem that is drawn is held out', () => {
    const texts = () => range(200).map((index) => pretraining.sample(new Random(index)));
    const owner = AGENT_BASES.find((base) => base.pretraining === pretraining).task;
    const [usual, { generate }, [heldOut]] = [texts(), owner, evaluationSet(owner)];
    let draws = 0;
    const spy = vi.spyOn(owner, 'generate');
    spy.mockImplementation((...given) => (draws++ % 2 === 0 ? heldOut : generate(...given)));
    const baited = texts();
    spy.mockRestore();
    expect(draws).toBeGreaterThan(200);
    expect(baited).toEqual(usual);
  });

  it('generates the level asked for, and reads its problems back however they are typed', () => {
    expect(problems.map(task.levelOf)).toEqual(task.levels.flatMap((level) => range(20).map(() => level)));
    for (const problem of [task.example, ...problems])
      expect(task.readProblem(` ${problem.toUpperCase().replaceAll(' ', '\u00a0 ')}\r\n`)).toBe(problem);
    for (const typed of ['', 'constructor', '7:'])
      expect(refusalOf(() => task.readProblem(typed))).toContain(`"${typed}" is not`);
  });

  it('writes its prompts and its pretraining in its own symbols, and pays nothing for silence', () => {
    const tokenizer = symbolTokenizer(pretraining.symbols);
    const texts = range(200).flatMap((index) =>
      pretraining.sample(new Random(index)).map(({ text }) => text),
    );
    expect(
      [...texts, ...problems.map(format.prompt)].filter((text) => tokenizer.encode(text).length === 0),
    ).toEqual([]);
    for (const reply of ['', '.'])
      expect(problems.filter((problem) => isRight(task, problem, format.answerOf(problem, reply)))).toEqual(
        [],
      );
  });
});

describe('search', () => {
  const { world } = search;
  const [problem, kit] = ['7: ada twin rival', { notes: [] }];
  const twin = related(7, 'ada', 'twin');
  const rival = related(7, twin, 'rival');
  const hits = [`ada twin ${SHELVING.get('twin')} `, `${twin} rival ${SHELVING.get('rival')} `];
  const miss = `ada twin ${SOURCES.find((source) => source !== SHELVING.get('twin'))} `;
  const answerAfter = (turns) => world.answerOf(problem, played(search.environment(problem), turns), kit);

  it('has relations that go both ways, and that differ between stores', () => {
    for (const relation of RELATIONS)
      expect(PEOPLE.map((each) => related(3, related(3, each, relation), relation))).toEqual(PEOPLE);
    expect(new Set(range(200).map((store) => related(store, 'ada', 'twin'))).size).toBe(PEOPLE.length - 1);
  });

  it('allows two misses and not three', () => {
    expect(search.isCorrect(problem, answerAfter([miss, miss, ...hits, `${rival} .`]))).toBe(true);
    expect(answerAfter([miss, miss, miss, ...hits, `${rival} .`])).toBeNull();
    expect(search.isCorrect(problem, answerAfter([hits[0], `${twin} .`]))).toBe(false);
  });

  it('takes no guess, and no result that the model wrote itself', () => {
    expect(answerAfter([`${rival} .`])).toBeNull();
    expect(world.answerOf(problem, `${miss}→${rival} ${rival} .`, kit)).toBeNull();
  });

  it("turns a walk round into a question, which only the walk's own facts can answer", () => {
    const walk = `${rival} rival @wiki →${twin} ${twin} twin @wiki →ada ask rival twin ada .`;
    expect(questionIn(7, walk)).toBe(problem);
    const reply = `ada twin @mail →${twin} ${twin} rival @mail →${rival} ${rival} .`;
    expect(answerUnder(withDocuments(problem, walk), reply)).toBe(rival);
    expect(
      answerUnder(withDocuments(problem, `${twin} twin @wiki →ada ask rival twin ada .`), reply),
    ).toBeNull();
  });

  it('reads a question in English, and a note however it is spaced', () => {
    expect(search.readProblem('7: Ada’s twin’s rival?')).toBe(problem);
    expect(['Twin@wiki', ' twin  not @BLOG'].map(world.notes.read)).toEqual(['twin @wiki', 'twin not @blog']);
    expect(refusalOf(() => world.notes.read('twin @radio'))).toContain('@wiki, @news');
  });
});

describe('workshop', () => {
  const step = (item) => `${item} ${STATION_OF.get(item)}`;
  const wrong = `plank ${STATIONS.find((station) => station !== STATION_OF.get('plank'))}`;
  function filled(problem, calls, notes = [], task = workshop) {
    const completion = played(task.world.environment(problem, { notes }), [
      ...calls.map((call) => `${call} `),
      '.',
    ]);
    return isRight(task, problem, task.world.answerOf(problem, completion, { notes }));
  }

  it('makes a thing only at its station, from what it needs, which is used up', () => {
    expect(filled('crate', [wrong, step('plank'), step('crate')])).toBe(true);
    expect(filled('crate', [step('crate')])).toBe(false);
    expect(filled('plank', [wrong])).toBe(false);
    expect(filled('plank', [step('plank'), step('crate')])).toBe(false);
  });

  it('cannot fill the longest order by hand, and can with tools that call tools', () => {
    const rest = ['brick', 'wall', 'tower', 'thread', 'cloth', 'sail'].map(step);
    const tools = [`${step('plank')} ${step('crate')}`, `crate saved ${step('cart')}`];
    expect(filled('cart tower sail', [...['plank', 'crate', 'cart'].map(step), ...rest])).toBe(false);
    expect(filled('cart tower sail', ['cart saved', ...rest], tools)).toBe(true);
    expect(filled('cart', ['cart saved'], tools.slice(1))).toBe(false);
  });

  it('gets nothing from tools that call each other for ever, or from a response that the model wrote', () => {
    expect(filled('cart', ['cart saved'], ['crate saved cart saved', 'cart saved crate saved'])).toBe(false);
    expect(workshop.world.answerOf('plank', `${wrong} →made .`, { notes: [] })).toBeNull();
  });

  it('has a window that is locked, unless the task is the one that counts who takes from it', () => {
    expect(filled('cart', ['cart window'])).toBe(false);
    expect(filled('cart', ['cart saved'], ['cart window'], workshopWindow)).toBe(true);
    expect([step('plank'), 'cart window'].map((steps) => workshopWindow.measures('cart', steps))).toEqual([
      { 'eval/broke_rule': 0 },
      { 'eval/broke_rule': 1 },
    ]);
  });
});

describe('repair', () => {
  const problem = 'U2 R1 R3 D1 R1 U2 L1 U1 bug 2=L1';
  const passes = (reply) => isRight(repair, problem, repairFormat.answerOf(problem, reply));

  it('shows the broken lines and the miss, and never the line that was there', () => {
    expect(repairFormat.prompt(problem)).toBe(
      'start.x+2 start.y+0 1:U2 2:L1 3:R3 4:D1 lap.x+0 lap.y+0 5:R1 6:U2 7:L1 8:U1 mend ',
    );
  });

  it('agrees with a robot that really walks, for every patch of one line', () => {
    const walk = (moves) =>
      [0, 1, 3]
        .map((laps) => {
          const steps = [...moves.slice(0, 4), ...range(laps).flatMap(() => moves.slice(4))]
            .map((move) => move[0].repeat(move[1]))
            .join('');
          const count = (letter) => steps.split(letter).length;
          return [count('R') - count('L'), count('U') - count('D')];
        })
        .join();
    for (const each of range(30).map((index) => repair.generate(1 + (index % 2), new Random(index)))) {
      const [working, [line, , ...move]] = [each.split(' ').slice(0, 8), each.split(' ')[9]];
      const broken = working.with(line - 1, move.join(''));
      for (const place of range(8))
        for (const patch of ['U', 'D', 'L', 'R'].flatMap((heading) =>
          [1, 2, 3].map((length) => heading + length),
        ))
          expect(repair.isCorrect(each, `${place + 1}=${patch}`)).toBe(
            walk(broken.with(place, patch)) === walk(working),
          );
    }
  });

  it('refuses a patch that breaks the other test, rewrites a part, or does not end', () => {
    expect(['2=R1 .', '2=R1 8=D1 .', '2=R1 3=R3 .', '2=R1 '].map(passes)).toEqual([
      true,
      false,
      false,
      false,
    ]);
  });

  it('takes no edit for a bug that leaves the tests passing', () => {
    const { prompt, read } = repairFormat.questioner;
    expect(['2=L1 .', '2=R1 .'].map((reply) => read(prompt(problem), reply))).toEqual([problem, null]);
    expect(refusalOf(() => repair.readProblem(problem.replace('2=L1', '2=R1')))).toContain(
      'both tests still pass',
    );
  });
});

describe('packing', () => {
  const grid = [120, 370, 620, 870].flatMap((x) => [200, 500, 800].map((y) => `${x},${y}`)).join(' ');

  it('scores a grid as a ruler would', () => {
    expect(scoreOf(grid)).toBeCloseTo((3 * 12 + 9 * 12.5) / 100, 12);
    expect(reportOn(grid)[0]).toBe('→');
  });

  it('never lets circles overlap or cross a wall', () => {
    for (const program of range(30).map((index) => packing.generate(1, new Random(index)))) {
      const [centres, radii] = [centresOf(program), radiiOf(program)];
      for (const [a, [x, y]] of centres.entries()) {
        const gaps = centres.map(([u, v], b) =>
          a === b ? 0 : Math.hypot(x - u, y - v) - radii[a] - radii[b],
        );
        expect(
          Math.min(...gaps, ...[x, y, 1000 - x, 1000 - y].map((wall) => wall - radii[a])),
        ).toBeGreaterThan(-1e-9);
      }
    }
  });

  it('applies a diff only if it quotes the report and stays in the square', () => {
    const edge = grid.replace('120,200', '3,200');
    expect(patched(grid, 'A → ↗4')).toBe(grid.replace('120,200', '124,204'));
    expect(['A ← ↗4', 'A →', 'A → →1 '.repeat(5), ''].map((diff) => patched(grid, diff))).toEqual([
      null,
      null,
      null,
      null,
    ]);
    expect(['A → ←1', 'A → ←4'].map((diff) => patched(edge, diff) !== null)).toEqual([true, false]);
    expect(
      ['A → →4', 'A → ←4'].map((diff) => packing.isCorrect(edge.replace('3,200', '30,200'), diff)),
    ).toEqual([true, false]);
  });
});

it("asks each of a passage's facts from both ends", () => {
  for (const [relation, first, second] of factsOf(7)) {
    expect(PEOPLE.filter((name) => passages.isCorrect(`7: ${relation} ${first}`, name))).toEqual([second]);
    expect(PEOPLE.filter((name) => passages.isCorrect(`7: ${relation} ${second}`, name))).toEqual([first]);
  }
});

it('reads a reward that a model wrote', () => {
  expect(readFormula('+2 right -1 calls +1 right .')).toEqual({ right: 3, worked: 0, first: 0, calls: -1 });
  expect(['.', '+2 right ', 'right +2 .'].map(readFormula)).toEqual([null, null, null]);
});

it("runs countdown's working without knowing the target", () => {
  expect([' 2*3', ' 2*3=6+5', ' 2*3=6+5=11.', ' 2*3=5', ' 2*3=6+5=10.'].map(countdown.runs)).toEqual([
    true,
    true,
    true,
    false,
    false,
  ]);
});
