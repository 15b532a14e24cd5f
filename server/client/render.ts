// Results as plain, compact text for people and models. File text passes through unchanged.
import type {
  ChangesResult,
  EditedDocument,
  EditResult,
  FeedChange,
  FolderOutline,
  HistoryResult,
  LocatedMatch,
  LocateResult,
  OutlineItem,
  OutlineResult,
  Partly,
  ReadResult,
  Repeat,
  TransactionSummary,
} from '../protocol/results.ts';
import { counted } from '../text/plural.ts';
import { renderTypecheck } from './render-checks.ts';

/** Fewer matches than this are counted at a glance. */
const COUNTED_FROM = 5;
const LISTED_FILES = 50;

export function renderOutline(result: OutlineResult): string {
  if ('documents' in result)
    return joinLines([
      result.folders?.map(({ path, files }) => `${path}/ ${counted(files, 'file')}`).join('\n'),
      result.documents.map(documentLine).join('\n') || (!result.omitted && 'No files.'),
      renderNotes(result),
    ]);
  const title = `${result.path} version ${result.version}: ${counted(result.lineCount, 'line')}`;
  const { items, length = Infinity } = result;
  const whole = joinLines([title, ...items.map((item) => itemLines(item, '')), renderNotes(result)]);
  if (whole.length <= length || items.length === 0) return whole;
  if (items.some(({ kind }) => kind === 'section')) {
    const titles = joinLines([
      title,
      ...items.map((item) => itemLines(asTitle(item), '')),
      renderNotes(result),
    ]);
    return titles.length <= length ? titles : whole;
  }
  for (let depth = depthOf(items) - 1; depth > 0; depth--) {
    const lines = items.map((item) => itemLines(item, '', depth));
    const shallow = joinLines([title, ...lines, renderNotes(result), `Left out: keys below depth ${depth}.`]);
    if (shallow.length <= length) return shallow;
  }
  const names = joinLines([title, items.map(({ name }) => name).join(', '), renderNotes(result)]);
  // Where not even the names fit, nothing is gained by leaving the rest out.
  return names.length <= length ? names : whole;
}

/** A section that is printed as its title alone. */
function asTitle(item: OutlineItem): OutlineItem {
  const signature = item.signature ?? (item.kind === 'section' ? item.name : undefined);
  return { ...item, signature, children: item.children.map(asTitle) };
}

function depthOf(items: readonly OutlineItem[]): number {
  return items.reduce((deepest, { children }) => Math.max(deepest, 1 + depthOf(children)), 0);
}

export function renderRead(result: ReadResult): string {
  return renderReadAs(`${result.path} version ${result.version}`, result);
}

/** A read under another title than its path and version. */
export function renderReadAs(title: string, result: ReadResult): string {
  const { lines, lineCount, text, diff, matches } = result;
  if (diff !== undefined)
    return joinLines([
      diff ? `${title}:\n${withoutEnding(diff)}` : `${title}: unchanged`,
      renderNotes(result),
    ]);
  if (matches)
    return joinLines([matches.length > 0 ? matchLines(matches) : `${title}: no match`, renderNotes(result)]);
  const extent = text ? `line${lines[0] === lines[1] ? '' : 's'} ${span(lines)} of ${lineCount}` : 'empty';
  return joinLines([
    `${title}: ${extent}${inside(result)}`,
    result.decoded ? withoutEnding(text) : numbered((result.indent ?? '') + text, lines[0]),
    renderNotes(result),
  ]);
}

export function renderMatches(result: Pick<LocateResult, 'matches'> & Partial<LocateResult>): string {
  const { matches, files, total = 0, omitted, notes } = result;
  const listed = files
    ? files.map(({ path, count }) => (count === undefined ? path : `${path}: ${count}`)).join('\n')
    : matchLines(matches);
  const unit = files && files[0]?.count === undefined ? 'files' : 'matches';
  return joinLines([
    listed || 'No match.',
    total >= COUNTED_FROM && `${total} ${unit} in all.`,
    renderNotes({ notes, omitted: omitted && notes?.join(' ').endsWith(omitted) ? undefined : omitted }),
  ]);
}

/** A dry run shows its diff in place of the views. */
export function renderEdit(result: EditResult): string {
  const dryRun = result.diff !== undefined;
  return joinLines([
    ...result.documents.map(documentView),
    ...(dryRun ? [] : (result.repeats ?? []).map(repeatLine)),
    (dryRun || !result.repeats) && (result.total ?? 0) > 1 && `${result.total} matches in all.`,
    renderNotes(result),
    result.documents.length === 0 && 'Nothing changed.',
    result.typecheck && renderTypecheck(result.typecheck),
    dryRun && 'Dry run: nothing was written.',
  ]);
}

export function renderHistory(result: HistoryResult): string {
  return joinLines([
    result.transactions.map(transactionLine).join('\n') || 'No transactions.',
    renderNotes(result),
  ]);
}

export function renderChanges(result: ChangesResult): string {
  return joinLines([
    result.reset && 'The cursor is too old or unknown, so changes are missing: read the files again.',
    result.changes.map(renderChange).join('\n') || 'No changes.',
    renderNotes(result),
    `cursor ${result.cursor}`,
  ]);
}

export function renderChange({ path, kind, version, author, symbols, diff }: FeedChange): string {
  const details = [version && `version ${version}`, symbols?.length && `in ${symbols.join(', ')}`];
  const title = [`${path} ${kind} by ${author}`, ...details.filter(Boolean)].join(', ');
  return joinLines([title, diff && withoutEnding(diff)]);
}

/** The notes of a result, and what it leaves out. */
export function renderNotes({ notes = [], omitted }: Partly & { notes?: string[] }): string {
  return joinLines([...notes.map((note) => `Note: ${note}`), omitted && `Left out: ${omitted}`]);
}

function documentLine({ path, lineCount, items = [] }: FolderOutline['documents'][number]): string {
  const names = (list: OutlineItem[]): string =>
    list
      .map(({ name, children }) => (children.length > 0 ? `${name} {${names(children)}}` : name))
      .join(', ');
  return `${path}${lineCount === undefined ? '' : ` (${lineCount})`}${items.length > 0 ? `: ${names(items)}` : ''}`;
}

function itemLines(item: OutlineItem, indent: string, depth = Infinity): string {
  const children = depth > 1 ? item.children.map((child) => itemLines(child, `${indent}  `, depth - 1)) : [];
  return joinLines([`${span(item.lines)}\t${indent}${itemTitle(item)}`, ...children]);
}

function itemTitle({ name, kind, signature, columns, rows = 0 }: OutlineItem): string {
  if (columns) return `table, ${counted(rows, 'row')}: ${columns.join(' | ')}`;
  // The name of a block opens with its kind: `impl Point`.
  if (name.startsWith(`${kind} `) && kind !== 'test') return signature ?? name;
  if (!signature) return `${kind} ${name}`;
  return signature.includes(name) ? signature : `${name}: ${signature}`;
}

/** A file is named once. A match is its numbered text, under its enclosing symbol when that changes. */
function matchLines(matches: readonly LocatedMatch[]): string {
  const someAreCertain = matches.some(({ certain }) => certain);
  const lines = matches.map((match, i) => {
    const previous = matches[i - 1]?.path === match.path ? matches[i - 1] : undefined;
    const next = matches[i + 1]?.path === match.path ? matches[i + 1] : undefined;
    const place = match.enclosing ? `in ${match.enclosing}` : 'at the top level';
    return joinLines([
      !previous && `${match.path} version ${match.version}`,
      match.enclosing !== previous?.enclosing && `${place}:`,
      match.context
        ? inContext(match, previous, next)
        : numbered(match.text, match.lines[0], useMark(match, someAreCertain)) || `${match.lines[0]}\t`,
      match.clipped && `[clipped; the match ends in line ${match.lines[1]}]`,
      match.tier && match.tier !== 'exact' && `Note: Matched in the ${match.tier} tier.`,
    ]);
  });
  return joinLines(lines);
}

/** As in grep's output, a line is shown once, and `-` marks one that only stands near a match. */
function inContext({ lines, context }: LocatedMatch, previous?: LocatedMatch, next?: LocatedMatch): string {
  const shownBefore = previous?.context ? previous.context.lines[1] : (previous?.lines[1] ?? 0);
  const isShown = (line: number): boolean => {
    if (line < lines[0]) return line > shownBefore;
    return line <= lines[1] ? line > (previous?.lines[1] ?? 0) : line < (next?.lines[0] ?? Infinity);
  };
  return withoutEnding(context!.text)
    .split('\n')
    .flatMap((text, i) => {
      const line = context!.lines[0] + i;
      const mark = line < lines[0] || line > lines[1] ? '-' : '';
      return isShown(line) ? [`${line}${mark}\t${text}`] : [];
    })
    .join('\n');
}

function repeatLine({ total, files }: Repeat): string {
  const counts = files.slice(0, LISTED_FILES).map(({ path, count }) => `${path} ${count}`);
  const rest = files.length - counts.length;
  const where =
    files.length === 1
      ? ` in ${files[0]!.path}`
      : `: ${counts.join(', ')}${rest > 0 ? ` and ${counted(rest, 'more file')}` : ''}`;
  return `${total} changes like that${where}.`;
}

function documentView({ path, view, diff, notes, saved, missed }: EditedDocument): string {
  return joinLines([
    diff ? withoutEnding(diff) : view || ((notes.length > 0 || !!missed) && `${path}:`),
    renderNotes({ notes }),
    saved === false && `Note: ${path} was changed in the editor, and is not saved.`,
    missed && `Changed by others since you last saw it:\n${withoutEnding(missed)}`,
  ]);
}

function transactionLine(summary: TransactionSummary): string {
  const { id, time, author, label, files, moreFiles, undoes, undone } = summary;
  const marks = [label && JSON.stringify(label), undoes && `(undoes ${undoes})`, undone && '(undone)'];
  const title = [id, time.replace(/\.\d+/, ''), author, ...marks].filter(Boolean).join(' ');
  return `${title}: ${files.join(', ')}${moreFiles ? ` and ${moreFiles} more` : ''}`;
}

/** A call and a reference show in the line itself. A second declaration is the sign of another symbol. */
function useMark({ role, certain }: LocatedMatch, someAreCertain: boolean): string {
  return `${role === 'declaration' ? ' (declared)' : ''}${someAreCertain && !certain ? ' (uncertain)' : ''}`;
}

/** `mark` follows the first line's number. */
function numbered(text: string, first: number, mark = ''): string {
  if (!text) return '';
  return withoutEnding(text)
    .split('\n')
    .map((line, i) => `${first + i}${i === 0 ? mark : ''}\t${line}`)
    .join('\n');
}

function inside({ enclosing }: { enclosing?: string }): string {
  return enclosing ? `, in ${enclosing}` : '';
}

function span([first, last]: readonly [number, number]): string {
  return first === last ? `${first}` : `${first}-${last}`;
}

function withoutEnding(text: string): string {
  return text.endsWith('\n') ? text.slice(0, -1) : text;
}

/** One part on each line, without those that are empty. */
export function joinLines(parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n');
}
