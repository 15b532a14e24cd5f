// What a tool call answers with, whether it was done, refused or malformed.
import { hasPhrase, render } from '../../protocol/message.ts';
import { INVALID_PARAMS, type Reason } from '../../protocol/refusals.ts';
import { StetError } from '../error.ts';
import { messagesOf } from '../wording.ts';
import { nativeVocabulary } from './vocabulary.ts';

export interface ToolResult {
  /** For the model. */
  text: string;
  isError: boolean;
  /** Why it is an error. `declined` is a no from `approve`, and `failure` is trouble outside the call. */
  reason?: Reason | 'invalid-params' | 'declined' | 'failure';
}

/** The caller's `approve` said no. */
export class Declined extends Error {}

export function malformed(message: string): StetError {
  return new StetError(message, INVALID_PARAMS);
}

/** Runs a call, and never rejects. `example` is a right call, for the answer to a malformed one. */
export async function resultOf(run: () => Promise<string>, example: string): Promise<ToolResult> {
  try {
    return { text: await run(), isError: false };
  } catch (error) {
    if (error instanceof Declined) return { text: error.message, isError: true, reason: 'declined' };
    if (!(error instanceof StetError))
      return {
        text: error instanceof Error ? error.message : String(error),
        isError: true,
        reason: 'failure',
      };
    const message = messagesOf(error)(error.message);
    const text = render(message, nativeVocabulary);
    if (error.code !== INVALID_PARAMS) return { text, isError: true, reason: error.reason ?? 'failure' };
    return {
      text: hasPhrase(message, 'example') ? text : `${text}\nA right call: ${example}`,
      isError: true,
      reason: 'invalid-params',
    };
  }
}
