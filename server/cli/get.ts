// `stet get`: the values at a key path, printed as `jq -r` prints them.
import { StetError } from '../client/error.ts';
import type { Fields } from './fields.ts';
import { send, showBare, WHOLE, type Session } from './session.ts';
import { printJson } from './terminal.ts';
import { UsageError } from './usage.ts';

const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;
/** `[*]`, `[name=app]` or a bare `*`. */
const SELECTOR = /\[(\*|[^\]"]*=)|(^|\.)\*(\.|$)/;

export async function get({ key, allowNone, ...fields }: Fields, session: Session): Promise<void> {
  // jq's paths open with a dot. A key that does is written `[".name"]`.
  const symbol = String(key).replace(/^\./, '');
  const all = SELECTOR.test(symbol) && !('occurrence' in fields) ? { all: true } : {};
  const params = { ...all, ...fields, symbol, values: true, budget: WHOLE };
  const result = await send(session, 'stet/read', params).catch((error: unknown) => {
    if (!allowNone || !(error instanceof StetError) || error.reason !== 'not-found') throw error;
  });
  if (!result) return;
  const found = result.matches ?? [result];
  if (found.some(({ value }) => value === undefined))
    throw new UsageError(`${symbol} is code, and no value. Print it with: stet read --raw --symbol`);
  if (session.json) await printJson(result);
  else await showBare(session, result, found.map((each) => `${textOf(each)}\n`).join(''));
}

function textOf({ value, text }: { value?: unknown; text: string }): string {
  if (typeof value === 'string') return value;
  // A number keeps its digits: the version 1.10 is not 1.1.
  return typeof value === 'number' && JSON_NUMBER.test(text) ? text : JSON.stringify(value, undefined, 2);
}
