// The parts of the messages in an answer. They are kept beside it, so that results and errors stay plain.
import { render, type Message, type Vocabulary } from '../protocol/message.ts';
import type { RefusalData } from '../protocol/refusals.ts';
import type { EditResult } from '../protocol/results.ts';
import { StetError } from './error.ts';

const catalogs = new WeakMap<object, readonly Message[]>();

/** `answer` is a result or a `StetError`. */
export function keepCatalog<T extends object>(answer: T, messages: readonly Message[] | undefined): T {
  if (messages) catalogs.set(answer, messages);
  return answer;
}

/** A function from each of an answer's strings to its parts. Give it the answer itself: a copy has no catalog. */
export function messagesOf(answer: object): (text: string) => Message {
  const byText = new Map(catalogs.get(answer)?.map((message) => [render(message), message]));
  return (text) => byText.get(text) ?? text;
}

/** A function that words an answer's strings in a vocabulary. */
export function rewording(answer: object, vocabulary: Vocabulary): (text: string) => string {
  const messageOf = messagesOf(answer);
  return (text) => render(messageOf(text), vocabulary);
}

/** An edit's views, notes and diffs in a vocabulary. */
export function rewordedDocuments(result: EditResult, vocabulary: Vocabulary): EditResult['documents'] {
  const reword = rewording(result, vocabulary);
  return result.documents.map((document) => ({
    ...document,
    view: reword(document.view),
    notes: document.notes.map(reword),
    diff: document.diff && reword(document.diff),
  }));
}

/** The same error, with its message changed. */
export function withMessage(error: StetError, change: (message: Message) => Message): StetError {
  const message = change(messagesOf(error)(error.message));
  const changed = new StetError(render(message), error.code, error.data);
  return keepCatalog(changed, [...(catalogs.get(error) ?? []), message]);
}

/** One failed edit of a refusal. The first one's `message` is that of the whole refusal. */
export interface Failure extends Omit<RefusalData, 'problem' | 'advice' | 'others'> {
  readonly message: Message;
  readonly problem: Message;
  readonly advice: Message;
}

/** None for an error that is no refusal. */
export function failuresOf(error: unknown): Failure[] {
  if (!(error instanceof StetError) || !error.data) return [];
  const messageOf = messagesOf(error);
  const { others = [], ...first } = error.data;
  return [{ ...first, message: error.message }, ...others].map((failure) => ({
    ...failure,
    message: messageOf(failure.message),
    problem: messageOf(failure.problem ?? ''),
    advice: messageOf(failure.advice ?? ''),
  }));
}
