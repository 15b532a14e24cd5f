// What a command that did not succeed prints, and the status that it exits with.
import { StetError } from '../client/error.ts';
import { rewording } from '../client/wording.ts';
import { INVALID_PARAMS, REFUSED } from '../protocol/refusals.ts';
import { print, printJson } from './terminal.ts';
import { UsageError } from './usage.ts';
import { cliVocabulary, type Typed } from './vocabulary.ts';

export const exit = { done: 0, refused: 1, usage: 2, stale: 3, failure: 4, interrupted: 130 };

const UNKNOWN_METHOD = -32601;
const INTERNAL_ERROR = -32603;
const CANCELLED = -32800;

/** As much as was known when the command failed. */
export interface FailureContext extends Typed {
  json: boolean;
  command?: string;
}

export async function report(thrown: unknown, known: FailureContext): Promise<number> {
  const { json, command } = known;
  const error = asStetError(thrown);
  const status = statusOf(error);
  const { code, message, data } = error;
  if (json) await printJson({ error: { code, message, data } }).catch(() => print(message, process.stderr));
  else {
    const text = rewording(error, cliVocabulary(known))(message);
    const help = status === exit.usage ? `\nSee: stet ${command ? `${command} ` : ''}--help` : '';
    await print(`${data ? `${data.reason}: ` : ''}${text}${help}`, process.stderr);
  }
  return status;
}

function asStetError(error: unknown): StetError {
  if (error instanceof StetError) return error;
  if (error instanceof UsageError) return new StetError(error.message, INVALID_PARAMS);
  if (error instanceof Error && error.name === 'AbortError') return new StetError('Cancelled.', CANCELLED);
  return new StetError(error instanceof Error ? error.message : String(error), INTERNAL_ERROR);
}

function statusOf({ code, reason }: StetError): number {
  if (code === INVALID_PARAMS || code === UNKNOWN_METHOD) return exit.usage;
  if (code === CANCELLED) return exit.interrupted;
  if (code !== REFUSED || reason === 'io-error' || reason === 'outcome-unknown') return exit.failure;
  return reason === 'stale' ? exit.stale : exit.refused;
}
