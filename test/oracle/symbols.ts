// Deletes, moves and inserts beside symbols of real code, and has the language's own parser judge each result.
import { findSymbols } from '../../server/operations/code/symbol.ts';
import { render } from '../../server/protocol/message.ts';
import { allDeclarations, spellPath } from '../../server/syntax/code/declarations.ts';
import { grammars, operate } from '../support/operate.ts';
import { seeded } from '../support/random.ts';
import { declarationsOf, type Declared, type OracleLanguage } from './declarations.ts';

export interface Tally {
  trials: number;
  /** Each is a line that names the file, the edit and what went wrong. */
  wrong: string[];
  refused: string[];
}

interface File {
  path: string;
  text: string;
}

/** A declaration as the parser sees it, with the target that names it. */
interface Site {
  file: File;
  all: Declared[];
  own: Declared;
  target: { symbol: string; occurrence: number };
  kind: string;
  /** The other sites directly in the same body. */
  siblings: Site[];
}

interface Trial {
  site: Site;
  edit: any;
  /** The declarations that the result must have, in order. */
  expected: Declared[];
}

const ACTIONS = ['delete', 'move', 'before', 'after'] as const;
const BATCH = 300;

const squeeze = (text: string) => text.replace(/\s+/g, '');
const holds = (outer, inner) => outer !== inner && outer.from <= inner.from && inner.to <= outer.to;

/** Whether two texts differ only in white space, or in a separator at the end. */
function isSame(a: string, b: string): boolean {
  return a === b || squeeze(a).replace(/[,;]$/, '') === squeeze(b).replace(/[,;]$/, '');
}

/** The parser's declarations that stet has a symbol for, found by the place of the name alone. */
async function sitesOf(file: File, all: Declared[]): Promise<Site[]> {
  const source = await grammars.open(file.path, file.text);
  const bodies = new Map<unknown, Site[]>();
  const sites = allDeclarations(source).flatMap((declaration): Site[] => {
    const { nameAt, name, kind, parent, boundNames } = declaration;
    const own = all.findLast(({ from, to }) => from <= nameAt && nameAt < to);
    const same =
      own && (kind === 'impl' ? own.name === kind : name === own.name || name.endsWith(`.${own.name}`));
    // A local name that the parser does not list may be that of the declaration around it.
    if (!same || boundNames || (parent && parent.nameAt >= own.from)) return [];
    const path = spellPath(source, declaration);
    const symbol = kind === 'test' || kind === 'suite' ? `${kind} ${path}` : path;
    const occurrence =
      findSymbols(source, symbol).findIndex((match) => match.declaration.nameAt === nameAt) + 1;
    // Members of two object literals in one function have the same parent, and no common body.
    const body = `${parent?.nameAt} ${bodyOpening(file.text, own)}`;
    const siblings = bodies.get(body) ?? bodies.set(body, []).get(body)!;
    const site = { file, all, own, kind, target: { symbol, occurrence: occurrence || 9999 }, siblings };
    siblings.push(site);
    return [site];
  });
  source.release();
  return sites;
}

/** Where the nearest line above a declaration starts that is less indented. */
function bodyOpening(text: string, { from }: Declared): number {
  let start = text.lastIndexOf('\n', from - 1) + 1;
  const depth = text.slice(start, from).search(/\S|$/);
  if (depth < from - start) return from;
  while (depth > 0 && start > 1) {
    start = text.lastIndexOf('\n', start - 2) + 1;
    if (/^[ \t]*\S/.test(text.slice(start, start + depth))) return start;
  }
  return -1;
}

/** The edit for an action, or nothing where it has no meaning: a move with no sibling, a copy in the middle of a line. */
function trialOf(site: Site, action: (typeof ACTIONS)[number], random): Trial | undefined {
  const { file, all, own, target } = site;
  const inside = (outer: Declared) => all.filter((one) => one === outer || holds(outer, one));
  const others = all.filter((one) => one !== own && !holds(own, one));
  if (action === 'delete') return { site, edit: { ...target, delete: true }, expected: others };

  const ownLines = /(?:^|\n)[ \t]*$/.test(file.text.slice(Math.max(0, own.from - 200), own.from));
  const alike = site.siblings.filter((other) => (other.kind === 'variant') === (site.kind === 'variant'));
  const other = random.pick(alike.filter((one) => one !== site));
  if (!ownLines) return undefined;
  const placed = (list: Declared[], beside: Declared, at: string, added: Declared[]) => {
    const index = at === 'before' ? list.indexOf(beside) : list.indexOf(inside(beside).at(-1)!) + 1;
    return list.toSpliced(index, 0, ...added);
  };
  if (action === 'move') {
    const at = random.pick(['before', 'after']);
    if (!other) return undefined;
    const edit = { ...other.target, at, from: target, move: true };
    return { site, edit, expected: placed(others, other.own, at, inside(own)) };
  }
  // What is inserted is the text of a sibling, or of the symbol itself, as a client would send it.
  const model = (other ?? site).own;
  const lineStart = file.text.lastIndexOf('\n', model.from - 1) + 1;
  const comma = file.text[model.to] === ',' ? ',' : '';
  const newText = file.text.slice(lineStart, model.to) + comma;
  const added = inside(model).map((one) => (one === model ? { ...one, doc: '' } : one));
  return { site, edit: { ...target, at: action, newText }, expected: placed(all, own, action, added) };
}

/** What is wrong with a result, if anything. */
function fault({ site, expected }: Trial, text: string, found: Declared[] | null): string | undefined {
  if (!found) return 'the result does not parse';
  const before = site.file.text;
  // A declaration that holds the edit is compared by its name and doc alone.
  const fits = (wanted: Declared, got?: Declared) =>
    wanted.name === got?.name &&
    isSame(wanted.doc, got.doc) &&
    (holds(wanted, site.own) || isSame(before.slice(wanted.from, wanted.to), text.slice(got.from, got.to)));
  const show = (within: string, one?: Declared) =>
    JSON.stringify(one ? [one.doc, within.slice(one.from, one.to)] : 'nothing').slice(0, 200);
  const index = expected.findIndex((wanted, i) => !fits(wanted, found[i]));
  if (index >= 0) return `expected ${show(before, expected[index])}, found ${show(text, found[index])}`;
  if (found.length > expected.length) return `${show(text, found.at(-1))} is one too many`;
  const { doc } = site.own;
  // javac gives a doc comment without the stars that open its lines.
  const bare = (some: string) => some.replace(/[\s*]+/g, '');
  const copies = (some: string) => bare(some).split(bare(doc)).length;
  const deleted = expected.length < site.all.length;
  return deleted && bare(doc) && copies(text) > 1 && copies(text) >= copies(site.file.text)
    ? 'its doc comment stayed'
    : undefined;
}

/** Up to `most` trials, drawn evenly from every action on every symbol of some files. */
export async function runSymbolOracle(
  language: OracleLanguage,
  files: File[],
  most: number,
  seed = 1,
): Promise<Tally> {
  const random = seeded(seed);
  const parsed = declarationsOf(
    language,
    files.map(({ text }) => text),
  );
  const sites: Site[] = [];
  for (const [i, file] of files.entries()) if (parsed[i]) sites.push(...(await sitesOf(file, parsed[i])));
  const drawn = sites
    .flatMap((site) => ACTIONS.map((action) => ({ site, action, order: random.next() })))
    .sort((a, b) => a.order - b.order);
  const trials: Trial[] = [];
  for (const { site, action } of drawn) {
    const trial = trials.length < most && trialOf(site, action, random);
    if (trial) trials.push(trial);
  }
  trials.sort((a, b) => a.site.file.path.localeCompare(b.site.file.path));

  const tally: Tally = { trials: trials.length, wrong: [], refused: [] };
  for (let first = 0; first < trials.length; first += BATCH)
    await judge(language, trials.slice(first, first + BATCH), tally);
  return tally;
}

async function judge(language: OracleLanguage, trials: Trial[], tally: Tally): Promise<void> {
  const name = ({ site, edit }: Trial) =>
    `${site.file.path} ${JSON.stringify({ ...edit, newText: edit.newText?.slice(0, 60) })}`;
  const written: { trial: Trial; text: string }[] = [];
  let parsed;
  for (const trial of trials) {
    const { path, text } = trial.site.file;
    if (parsed?.path !== path) {
      parsed?.release();
      parsed = await grammars.open(path, text);
    }
    const { refusal, text: result } = await operate(path, text, trial.edit, { opened: parsed });
    if (refusal)
      tally.refused.push(`${name(trial)}: ${refusal.reason}, ${render(refusal.problem).split('\n')[0]}`);
    else written.push({ trial, text: result });
  }
  parsed?.release();
  const results = declarationsOf(
    language,
    written.map(({ text }) => text),
  );
  for (const [i, { trial, text }] of written.entries()) {
    const problem = fault(trial, text, results[i]);
    if (problem) tally.wrong.push(`${name(trial)}: ${problem}`);
  }
}
