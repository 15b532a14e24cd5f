// What the commands that send requests share: sending their fields, and printing an answer.
import { renderNotes } from '../client/render.ts';
import type { Stet } from '../client/stet.ts';
import { rewording } from '../client/wording.ts';
import type { Method, Params, Results } from '../protocol/requests.ts';
import type { Partly } from '../protocol/results.ts';
import type { Fields } from './fields.ts';
import type { Folder } from './folder.ts';
import { print, printJson, printRaw, showProgress } from './terminal.ts';
import { UsageError } from './usage.ts';
import { cliVocabulary } from './vocabulary.ts';

export interface Session {
  readonly stet: Stet;
  readonly folder: Folder;
  readonly json: boolean;
  /** Standard output takes the edited text of standard input, and so has no room for a view. */
  readonly filtering?: boolean;
  /** From the first call on, Ctrl-C aborts this signal instead of ending the process. */
  interruption(): AbortSignal;
}

/** Gives `false` for exit status 1: nothing was found, or a check failed. */
export type Handler = (fields: Fields, session: Session) => Promise<boolean | void>;

/** A budget or a limit that cuts nothing. In a pipe, the line that tells of a cut would be filtered away. */
export const WHOLE = 2 ** 30;

type Noted = Partly & { notes?: string[] };

export function send<M extends Method>(
  { stet, folder, interruption }: Session,
  method: M,
  fields: Fields,
): Promise<Results[M]> {
  return stet.request(method, folder.sent(fields) as Params<M>, {
    signal: interruption(),
    onProgress: showProgress,
  });
}

export function show<T extends Noted>(
  session: Session,
  result: T,
  render: (result: T) => string,
  stream?: NodeJS.WriteStream,
): Promise<boolean> {
  if (session.json) return printJson(result);
  return print(render({ ...result, ...notesOf(session, result) }), stream);
}

/** Prints text for a program to read, and the result's notes on standard error. */
export async function showBare(session: Session, result: Noted, text: string): Promise<void> {
  await printRaw(text);
  await print(renderNotes(notesOf(session, result)), process.stderr);
}

function notesOf({ folder }: Session, result: Noted): Noted {
  const reword = rewording(result, cliVocabulary({ folder }));
  return { notes: result.notes?.map(reword), omitted: result.omitted && reword(result.omitted) };
}

export function checkFormat(format: unknown, choices: readonly string[], { json }: Session): void {
  if (format === undefined) return;
  if (!choices.includes(format as string))
    throw new UsageError(`--format takes ${choices.join(' or ')} here, and got ${JSON.stringify(format)}.`);
  if (json) throw new UsageError('--format cannot go with --json.');
}
