// The native tools take the protocol's fields, so they keep nearly all of its words.
import type { Vocabulary } from '../../protocol/message.ts';

/** A model sends no `requestId`: the tools recognise its resend by the edits. */
export const SAME_CALL = 'the same call';

export const nativeVocabulary: Vocabulary = { phrases: { sameRequest: () => SAME_CALL } };
