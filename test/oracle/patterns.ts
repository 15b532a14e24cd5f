// The pattern oracle: random edits by pattern, against the same change on the tree of the language's own parser.
// That tree is had by writing the change with every operand in parentheses, which the comparison leaves out.
import { locateAll } from '../../server/operations/locate.ts';
import { checkResult, planDocument } from '../../server/operations/plan.ts';
import { Refusal } from '../../server/operations/refusal.ts';
import { render } from '../../server/protocol/message.ts';
import { applyChanges, ordered, type Change } from '../../server/text/changes.ts';
import type { Span } from '../../server/text/lines.ts';
import { grammars, locating } from '../support/operate.ts';
import { seeded } from '../support/random.ts';
import { parseAll, type Site } from './expressions.ts';

interface Trial {
  kind: string;
  step: { pattern: string; newText?: string; delete?: boolean };
  /** The match that is meant ends with the site, and has its first token that is no wildcard here or after. */
  site: Span;
  anchor: number;
  wanted: Change;
  written?: readonly Change[];
}

export interface Outcome {
  trials: number;
  wrong: string[];
  refused: string[];
}

/** Trials that lie apart in one file are parsed together, and singly only if that shows a difference. */
const BATCH = 30;

function trialsAt(text: string, site: Site, not: string): Trial[] {
  const of = ({ from, to }: Span) => text.slice(from, to);
  const trial = (kind, pattern, newText, insert, anchor = site.from): Trial => ({
    kind,
    step: { pattern, newText },
    site,
    anchor,
    wanted: {
      from: site.from,
      to: site.to,
      insert: site.statement ? insert : `${site.lead ?? ''}(${insert})`,
    },
  });
  if (site.left) {
    const tail = text.slice(site.left.to, site.to).replace(/^[\s)]*/, '');
    // An assignment's left side is no value.
    if (/^(?:[-+*/%&|^]|\?\?|\|\||&&|<<|>>+|\*\*)?=(?!=)|^[,#]|^\/[/*]|\n/.test(tail)) return [];
    return [
      trial(
        'operand',
        `… ${tail}`,
        `${not}probe(…)`,
        `${not}probe((${of(site.left)}))`,
        site.to - tail.length,
      ),
    ];
  }
  const callee = of(site.callee!);
  const values = site.arguments?.map((one) => `(${of(one)})`);
  const trials: Trial[] = [];
  const name = /\.(\w+)$/.exec(callee)?.[1];
  if (site.receiver && name && values) {
    const all = [`(${of(site.receiver)})`, ...values].join(', ');
    trials.push(
      trial('receiver', `….${name}(…)`, 'probe(…, …)', `probe(${all})`, site.callee!.to - name.length - 1),
    );
  }
  if (/\n/.test(callee) || site.callee!.from !== site.from || text[site.callee!.to] !== '(') return trials;
  const call = `${callee}(…)`;
  const deletion = (kind, wanted): Trial => ({
    kind,
    step: { pattern: call, delete: true },
    site,
    anchor: site.from,
    wanted,
  });
  if (site.statement)
    trials.push(deletion('delete', { ...site.statement, insert: site.statement.filler ?? '' }));
  else {
    trials.push(trial('wrap', call, `${call} + 1`, `(${of(site)}) + 1`));
    trials.push(trial('negate', call, not + call, `${not}(${of(site)})`));
    if (values?.length === 1) {
      trials.push(trial('unwrap', call, '…', site.detaches ? `0, ${values[0]}` : values[0]));
      trials.push(trial('rewrite', call, '… * 2', `${values[0]} * 2`));
      trials.push(trial('method', call, '….probe()', `${values[0]}.probe()`));
    }
  }
  if (values?.length === 2)
    trials.push(trial('swap', `${callee}(…, …)`, 'probe(…2, …1)', `probe(${values[1]}, ${values[0]})`));
  return trials;
}

/** Deleting a call that is one of the arguments of another. */
function itemTrials(text: string, sites: Site[]): Trial[] {
  const calls = new Map(
    sites.filter(({ callee }) => callee).map((site) => [`${site.from} ${site.to}`, site]),
  );
  return sites.flatMap(({ callee, arguments: items = [], to }) =>
    items.flatMap((item): Trial[] => {
      const site = calls.get(`${item.from} ${item.to}`);
      const name = site && text.slice(site.from, site.callee!.to);
      if (!name || items.length < 2 || name.includes('\n') || text[site.callee!.to] !== '(') return [];
      const rest = items
        .filter((other) => other !== item)
        .map((other) => `(${text.slice(other.from, other.to)})`);
      const wanted = { from: callee!.to, to, insert: `(${rest.join(', ')})` };
      if (text[callee!.to] !== '(') return [];
      return [
        {
          kind: 'delete item',
          step: { pattern: `${name}(…)`, delete: true },
          site,
          anchor: site.from,
          wanted,
        },
      ];
    }),
  );
}

/** The changes that stet makes, or why it makes none. */
async function attempt(source, { step, site, anchor }: Trial): Promise<readonly Change[] | string> {
  const found = await locateAll(source, step, locating);
  if (found instanceof Refusal) return render(found.problem);
  const first = step.pattern.startsWith('…') ? 1 : 0;
  const match = found.find((one: any) => one.to === site.to && one.partSpans[first].from === anchor);
  if (!match) return 'no match';
  const { changes, failures, tried } = planDocument(source, [{ step, source, matches: [match], index: 0 }]);
  try {
    if (failures.length > 0) return render((failures[0] as any).refusal.problem);
    const after = tried?.text === applyChanges(source.text, changes!) ? tried : source.edited(changes!);
    const verdict = checkResult(source, after, changes!, false);
    return verdict instanceof Refusal ? render(verdict.problem) : changes!;
  } finally {
    for (const parsed of grammars.withTrees) if (parsed !== source) parsed.release();
  }
}

/** Cuts a file's trials into groups whose members lie some lines apart. */
function batches(source, trials: Trial[]): Trial[][] {
  const groups: { trials: Trial[]; lastLine: number }[] = [];
  for (const trial of trials.toSorted((a, b) => a.wanted.from - b.wanted.from)) {
    const [first, last] = source.lines.covering(trial.wanted);
    let group = groups.find(({ trials, lastLine }) => trials.length < BATCH && lastLine + 2 < first);
    if (!group) groups.push((group = { trials: [], lastLine: 0 }));
    group.trials.push(trial);
    group.lastLine = last;
  }
  return groups.map((group) => group.trials);
}

/** `count` trials over some files of one language, or as many as they have, after the seed's first `skip`. */
export async function runPatternOracle(
  language: string,
  files: { path: string; text: string }[],
  count: number,
  { seed = 1, skip = 0 } = {},
): Promise<Outcome> {
  const random = seeded(seed).next;
  const parsed = parseAll(
    language,
    files.map(({ text }) => text),
    true,
  );
  const not = language === 'python' ? 'not ' : '!';
  const possible = files.flatMap(({ text }, file) => {
    const sites = text.includes('…') ? [] : (parsed[file]?.sites ?? []);
    const trials = [...sites.flatMap((site) => trialsAt(text, site, not)), ...itemTrials(text, sites)];
    return trials.map((trial) => ({ file, trial, order: random() }));
  });
  const chosen = possible.sort((a, b) => a.order - b.order).slice(skip, skip + count);

  const why = new Map<Trial, string>();
  let groups: { file: number; trials: Trial[] }[] = [];
  for (const [file, { path, text }] of files.entries()) {
    const trials = chosen.filter((one) => one.file === file).map(({ trial }) => trial);
    if (trials.length === 0) continue;
    const source = await grammars.open(path, text);
    for (const trial of trials) {
      const result = await attempt(source, trial);
      if (typeof result === 'string') why.set(trial, result);
      else trial.written = result;
    }
    groups.push(
      ...batches(
        source,
        trials.filter(({ written }) => written),
      ).map((trials) => ({ file, trials })),
    );
    groups.push(...trials.filter(({ written }) => !written).map((trial) => ({ file, trials: [trial] })));
    source.release();
  }

  const outcome: Outcome = { trials: 0, wrong: [], refused: [] };
  while (groups.length > 0) {
    const texts = groups.flatMap(({ file, trials }) => [
      applyChanges(
        files[file].text,
        trials.map(({ wanted }) => wanted),
      ),
      applyChanges(files[file].text, ordered(trials.flatMap(({ written }) => written ?? []))),
    ]);
    const trees = parseAll(language, texts);
    groups = groups.flatMap(({ file, trials }, i) => {
      const [wanted, written] = trees.slice(2 * i, 2 * i + 2);
      const agrees = wanted && wanted.shape === written?.shape;
      if (!agrees && trials.length > 1) return trials.map((trial) => ({ file, trials: [trial] }));
      // A change that the language does not allow, such as `defer f() + 1`, is no trial.
      if (!wanted) return [];
      outcome.trials += trials.length;
      if (!trials[0].written) outcome.refused.push(describe(files[file], trials[0], why.get(trials[0])!));
      else if (!agrees)
        outcome.wrong.push(describe(files[file], trials[0], JSON.stringify(trials[0].written)));
      return [];
    });
  }
  return outcome;
}

function describe({ path, text }, { kind, step, site }: Trial, result: string): string {
  const line = text.slice(0, site.from).split('\n').length;
  const code = text.split('\n')[line - 1].trim();
  return `${path}:${line} ${kind} ${step.pattern.slice(0, 60)} in \`${code.slice(0, 120)}\`: ${result.split('\n')[0].slice(0, 200)}`;
}
