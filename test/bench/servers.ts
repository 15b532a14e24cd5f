// Renames and type checks through real language servers, on real projects, judged by their compilers.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { basename, delimiter, join, resolve } from 'node:path';
import { StetError } from '../../server/client/index.ts';
import { seeded } from '../support/random.ts';
import { count, inSandbox, median, ms, quantile, time, type Row } from './measure.ts';

const TRIALS = Number(process.env.STET_TRIALS ?? 50);
const waitMs = 300_000;
/** Without npm's own folders, where `tsc` is the older one that builds stet. */
const PATH = process.env
  .PATH!.split(delimiter)
  .filter((folder) => !folder.includes('node_modules'))
  .join(delimiter);

const languages = [
  {
    marker: 'tsconfig.json',
    glob: '**/*.ts',
    judge: ['tsc', '--noEmit', '--pretty', 'false'],
    error: /^(\S+)\(\d+,\d+\): error (.*)/gm,
    comment: '//',
    parameter: 'zq: symbol, ',
    addition: (n) => `function zq${n}(): number {\n  return ${n};\n}\nvoid zq${n};`,
  },
  {
    marker: 'go.mod',
    glob: '**/*.go',
    judge: ['go', 'test', '-vet=off', '-run=^$', '-gcflags=-e', './...'],
    error: /^(?:\.\/)?(\S+\.go):\d+:\d+: (.*)/gm,
    comment: '//',
    parameter: 'zq chan bool, ',
    addition: (n) => `func zq${n}() int {\n\treturn ${n}\n}`,
  },
  {
    marker: 'pyproject.toml',
    glob: '**/*.py',
    judge: ['ty', 'check', '--output-format', 'concise'],
    error: /^(\S+):\d+:\d+: error(.*)/gm,
    comment: '#',
    parameter: 'zq: bytes, ',
    addition: (n) => `def zq${n}() -> int:\n    return ${n}`,
  },
];

/** The compiler's errors, each as its file and message. */
function errorsIn(root, { judge: [command, ...args], error }) {
  const env = { ...process.env, PATH, GOPROXY: 'off', GOFLAGS: '-trimpath' };
  const {
    stdout,
    stderr,
    error: failure,
  } = spawnSync(command, args, { cwd: root, env, encoding: 'utf8', maxBuffer: 2 ** 28 });
  if (failure) throw failure;
  return [...(stdout + stderr).matchAll(error)].map(([, path, message]) => `${path} ${message}`).sort();
}

/** What `now` has more of than `before`. */
function gained(before: string[], now: string[]) {
  const left = [...before];
  return now.filter((error) => !left.includes(error) || !left.splice(left.indexOf(error), 1));
}

async function symbolsOf(stet, glob) {
  const symbols: { path: string; symbol: string; name: string; kind: string }[] = [];
  for (const { path } of (await stet.locate({ glob, budget: 1e6 })).files) {
    const visit = (items, above) => {
      for (const { name, kind, children } of items.filter(
        ({ name, kind }) => /^[a-z][\w.]*$/i.test(name) && !/test|suite/.test(kind),
      )) {
        if (name !== 'constructor')
          symbols.push({ path, symbol: above + name, name: name.split('.').at(-1), kind });
        if (!/function|method/.test(kind)) visit(children, `${above}${name}.`);
      }
    };
    if (!/test|bench|example/.test(path)) visit((await stet.outline({ path, budget: 1e6 })).items, '');
  }
  return symbols;
}

const orReason = (request) =>
  request.catch((error) => {
    if (!(error instanceof StetError)) throw error;
    if (process.env.STET_VERBOSE) console.error(error.message.slice(0, 400));
    return error.reason ?? 'invalid-params';
  });

async function renames({ box, language, symbols, baseline, random }): Promise<Omit<Row, 'work'>> {
  const tally = { right: 0, wrong: 0, notUndone: 0 };
  const refused: Record<string, number> = {};
  for (let i = 0; i < TRIALS; i++) {
    const { path, symbol, name } = random.pick(symbols);
    const edits = [{ path, symbol, rename: `${name}Zq` }];
    const plan = await orReason(box.stet.edit({ edits, dryRun: true }));
    if (typeof plan === 'string') {
      refused[plan] = (refused[plan] ?? 0) + 1;
      continue;
    }
    const old = plan.documents.map(({ path }) => box.bytes(path));
    await box.stet.edit(edits);
    const now = errorsIn(box.root, language).map((error) => error.replaceAll(`${name}Zq`, name));
    const isSame = now.length === baseline.length && gained(baseline, now).length === 0;
    if (!isSame)
      console.error(
        `Renaming ${symbol} in ${path} changed the errors:`,
        gained(baseline, now),
        gained(now, baseline),
      );
    tally[isSame ? 'right' : 'wrong']++;
    await box.stet.undo();
    if (plan.documents.some(({ path }, i) => !box.bytes(path).equals(old[i]))) tally.notUndone++;
  }
  const reasons = Object.entries(refused).map(([reason, times]) => `${times} ${reason}`);
  return {
    measured: `${tally.right} right, ${tally.wrong} wrong, refused: ${reasons.join(', ') || 0}; ${tally.notUndone} not undone`,
    target: 'none wrong',
    holds: tally.wrong + tally.notUndone === 0,
  };
}

/** A function gains a parameter, or loses its name. A trial counts if the compiler then blames another file. */
async function breaks({ box, language, symbols, baseline, random }): Promise<Omit<Row, 'work'>> {
  const functions = symbols.filter(({ kind }) => /function|method/.test(kind));
  let broken = 0;
  let reported = 0;
  for (let tries = 0; broken < TRIALS && tries < 40 * TRIALS; tries++) {
    const { path, symbol, name } = random.pick(functions);
    const { matches } = await box.stet.locate({ regex: `\\b${name}\\(`, glob: language.glob });
    if (matches.every((match) => match.path === path)) continue;
    const newText = random.below(2) ? `${name}(${language.parameter}` : `${name}Zq(`;
    const edit = { path, regex: `\\b${name}\\(`, within: { symbol }, occurrence: 1, newText };
    const result = await orReason(box.stet.edit({ edits: [edit], typecheck: 'report', waitMs }));
    if (typeof result === 'string') continue;
    const blamed = gained(baseline, errorsIn(box.root, language)).filter(
      (error) => !error.startsWith(`${path} `),
    );
    await box.stet.undo();
    if (blamed.length === 0) continue;
    broken++;
    if (result.typecheck.added.some((error) => blamed.some((each) => each.startsWith(`${error.path} `))))
      reported++;
    else console.error(`Missed, for ${newText} in ${path}:`, blamed[0], result.typecheck);
  }
  return {
    measured: `${reported} of ${broken} reported`,
    target: '≥ 96%',
    holds: broken > 0 && reported >= 0.96 * broken,
  };
}

/** Comments and new functions, which move the errors that are there. The compiler confirms that none was added. */
async function harmless({ box, language, symbols, baseline, random }): Promise<Omit<Row, 'work'>> {
  const tops = symbols.filter(
    ({ symbol, kind }) => !symbol.includes('.') && /function|class|struct/.test(kind),
  );
  let made = 0;
  let reported = 0;
  for (let tries = 0; made < TRIALS && tries < 4 * TRIALS; tries++) {
    const { path, symbol } = random.pick(tops);
    const edit =
      made % 2
        ? { at: 'after', newText: language.addition(made) }
        : { at: 'start', newText: `${language.comment} Note ${made}.` };
    const result = await orReason(
      box.stet.edit({ edits: [{ path, symbol, ...edit }], typecheck: 'report', waitMs }),
    );
    if (typeof result === 'string') continue;
    made++;
    if (result.typecheck.state === 'checked' && result.typecheck.added.length === 0) continue;
    reported++;
    console.error(`Reported, for ${symbol} in ${path}:`, result.typecheck);
  }
  const added = gained(baseline, errorsIn(box.root, language)).length;
  return {
    measured: `${reported} of ${made} reported; the compiler has ${added} new errors`,
    target: 'none',
    holds: made > 0 && reported === 0,
  };
}

/** The daemon takes its PATH from this process. */
async function inTrusted<T>(prepare: (box) => void, work: (box) => Promise<T>): Promise<T> {
  const { PATH: ownPath } = process.env;
  process.env.PATH = PATH;
  try {
    return await inSandbox({}, async (box) => {
      prepare(box);
      await box.run(['trust']);
      return work(box);
    });
  } finally {
    process.env.PATH = ownPath;
  }
}

/** `STET_BENCH_PROJECTS` lists the projects' folders, as the PATH does. They are copied. */
export async function* serverTrials(): AsyncGenerator<Row> {
  const folders = process.env.STET_BENCH_PROJECTS?.split(delimiter);
  if (!folders)
    yield { work: 'Renames and type checks', measured: 'not run: STET_BENCH_PROJECTS is not set' };
  for (const folder of folders ?? []) {
    const language = languages.find(({ marker }) => existsSync(join(folder, marker)))!;
    const copy = (box) =>
      cpSync(folder, box.root, { recursive: true, filter: (path) => basename(path) !== '.git' });
    yield* await inTrusted(copy, async (box) => {
      const symbols = await symbolsOf(box.stet, language.glob);
      await box.stet.diagnostics({ path: symbols[0].path, waitMs });
      const trial = { box, language, symbols, baseline: errorsIn(box.root, language), random: seeded(15) };
      return [
        { work: `${basename(folder)}: renames`, ...(await renames(trial)) },
        { work: `${basename(folder)}: edits that break another file`, ...(await breaks(trial)) },
        { work: `${basename(folder)}: harmless edits`, ...(await harmless(trial)) },
      ];
    });
  }
}

/** A checked edit inside a random function of stet's own source. */
export async function* checkedEdit(): AsyncGenerator<Row> {
  const copy = (box) => {
    for (const name of ['server', 'tsconfig.json', 'package.json'])
      cpSync(name, box.path(name), { recursive: true });
    box.write('.gitignore', 'node_modules\n');
    symlinkSync(resolve('node_modules'), box.path('node_modules'));
  };
  yield await inTrusted(copy, async (box) => {
    const functions = (await symbolsOf(box.stet, '**/*.ts')).filter(({ kind }) => kind === 'function');
    const { total: lines } = await box.stet.locate({ glob: '**/*.ts', regex: '\\n', files: true });
    const random = seeded(1);
    const samples: number[] = [];
    for (let round = 0; samples.length < 45 && round < 100; round++) {
      const { path, symbol } = random.pick(functions);
      const edits = [{ path, symbol, at: 'start', newText: `void ${round};` }];
      let result;
      const taken = await time(
        async () => (result = await orReason(box.stet.edit({ edits, typecheck: 'report', waitMs }))),
      );
      if (result.typecheck?.state === 'unchecked')
        return { work: 'Checked edit', measured: `not run: ${result.typecheck.why}` };
      if (result.typecheck) samples.push(taken);
    }
    const warm = samples.slice(5);
    return {
      work: `Checked edit, ${count(lines)} lines of TypeScript`,
      measured: `${ms(median(warm))}, 90th percentile ${ms(quantile(warm, 0.9))}; the first ${ms(samples[0])}`,
      target: '≤ 300 ms',
      holds: median(warm) <= 300,
    };
  });
}
