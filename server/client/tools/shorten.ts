// A view need not repeat at length what the model has just written.
import type { EditResult } from '../../protocol/results.ts';
import type { Edit } from '../../protocol/targets.ts';

/** Lines kept at each end of a run. A run under four times as long is kept whole. */
const KEPT = 3;
const MANY_FILES = 3;

/** Whether a line, and the one before it, are just what was sent. */
type IsEcho = (previous: string, line: string) => boolean;

/** Shortens each long run of a view's lines that hold the sent text, or the sent cells, exactly. */
export function withoutEchoes(result: EditResult, edits: readonly Edit[]): EditResult {
  const isText = sentText(edits);
  const isRow = sentRows(edits);
  const isEcho: IsEcho = (previous, line) => isText(previous, line) || (isRow(previous) && isRow(line));
  const documents = result.documents.map((document) => ({
    ...document,
    view: shortened(document.view, isEcho),
  }));
  return { ...result, documents };
}

/** An undo brings back text that the model knows. Of many files, the first is shown and the others are named. */
export function withFewViews(result: EditResult): EditResult {
  if (result.documents.length < MANY_FILES || !result.transaction) return result;
  const documents = result.documents.map((document, i) => {
    const { path, version, previousVersion } = document;
    const isShown = i === 0 || version === null || previousVersion === null;
    return isShown ? document : { ...document, view: `${path} version ${version}: reverted` };
  });
  return { ...result, documents };
}

function sentText(edits: readonly Edit[]): IsEcho {
  const pairs = new Set<string>();
  for (const { newText } of edits) {
    const lines = newText?.split(/\r?\n/) ?? [];
    for (let i = 1; i < lines.length; i++) pairs.add(`${lines[i - 1]}\n${lines[i]}`);
  }
  return (previous, line) => pairs.has(`${previous}\n${line}`);
}

/** Whether a table's line has the cells that picked a row, and those that were set in it. */
function sentRows(edits: readonly Edit[]): (line: string) => boolean {
  const rows = edits.map(({ row, set, addRow }) =>
    Object.values(addRow ?? { ...(row as object), ...set }).map(String),
  );
  const byFirstCell = new Map(rows.map((cells) => [cells[0], cells]));
  return (line) => {
    const cells = line.split('|').map((cell) => cell.trim());
    return cells.some((cell) => byFirstCell.get(cell)?.every((sent) => cells.includes(sent)));
  };
}

function shortened(view: string, isEcho: IsEcho): string {
  const runs: string[][] = [];
  let previous: string | undefined;
  for (const line of view.split('\n')) {
    const text = /^\d+\t(.*)/s.exec(line)?.[1];
    if (text !== undefined && previous !== undefined && isEcho(previous, text)) runs.at(-1)!.push(line);
    else runs.push([line]);
    previous = text;
  }
  return runs
    .flatMap((run) => {
      if (run.length < 4 * KEPT) return run;
      const first = parseInt(run[KEPT]!);
      const last = parseInt(run.at(-KEPT - 1)!);
      return [...run.slice(0, KEPT), `[lines ${first}-${last} as sent]`, ...run.slice(-KEPT)];
    })
    .join('\n');
}
