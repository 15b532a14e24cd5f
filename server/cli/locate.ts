// `stet locate`, for people and as lines for other programs.
import { renderMatches } from '../client/render.ts';
import type { LocateResult } from '../protocol/results.ts';
import type { Fields } from './fields.ts';
import { withWildcard } from './params.ts';
import { orHere, withFiles } from './paths.ts';
import { checkFormat, send, show, showBare, WHOLE, type Session } from './session.ts';
import { UsageError } from './usage.ts';

const formats: Record<string, { readonly needs: Fields; lines(found: LocateResult): string[] }> = {
  grep: {
    needs: { wholeLines: true },
    lines: ({ files, matches }) =>
      files?.map(({ path, count }) => (count === undefined ? path : `${path}:${count}`)) ??
      matches.map(
        ({ path, lines, range, text }) =>
          `${path}:${lines[0]}:${range.start.character + 1}:${text.split('\n', 1)[0]}`,
      ),
  },
  paths: { needs: { files: true }, lines: ({ files = [] }) => files.map(({ path }) => path) },
};

export async function locate(
  { format, quiet, allowNone, ...fields }: Fields,
  session: Session,
): Promise<boolean> {
  checkFormat(format, Object.keys(formats), session);
  if (format && 'context' in fields) throw new UsageError('--format cannot go with --context.');
  const { folder } = session;
  const chosen = formats[format as string];
  const searching = Array.isArray(fields.path) || 'glob' in fields;
  const files = orHere(withFiles(fields, folder, searching), folder);
  const size = quiet ? { limit: 1 } : { budget: WHOLE };
  const result = await send(session, 'stet/locate', withWildcard({ ...size, ...files, ...chosen?.needs }));
  const typedHere = (found: LocateResult): LocateResult => ({
    ...found,
    matches: found.matches.map((match) => folder.showing(match)),
    files: found.files?.map((file) => folder.showing(file)),
  });
  const succeeded = result.total > 0 || allowNone === true;
  if (quiet) return succeeded;
  if (chosen) {
    const lines = chosen.lines(typedHere(result));
    await showBare(session, result, lines.map((line) => `${line}\n`).join(''));
  } else {
    const stream = result.total > 0 ? process.stdout : process.stderr;
    await show(session, result, (found) => renderMatches(typedHere(found)), stream);
  }
  return succeeded;
}
