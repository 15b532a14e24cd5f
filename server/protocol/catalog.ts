// An answer holds its messages as strings. For a client that asks at `initialize`, it also lists them as parts.
import { render, type Message } from './message.ts';

export interface Catalog {
  /** Each of the answer's messages that is more than plain text. A string is found by rendering these. */
  messageParts?: Message[];
}

/** Renders a message for an answer, and lists it in the answer's catalog. */
export interface ToText {
  (message: Message): string;
  (message: Message | undefined): string | undefined;
}

/** Builds an answer with its catalog: `withCatalog((text) => ({ omitted: text(message) }))`. */
export function withCatalog<T extends object>(build: (text: ToText) => T): T & Catalog {
  const listed = new Map<string, Message>();
  const text = (message: Message | undefined): string | undefined => {
    if (message === undefined) return undefined;
    const rendered = render(message);
    if ([message].flat().some((part) => typeof part !== 'string')) listed.set(rendered, message);
    return rendered;
  };
  const answer: T & Catalog = build(text as ToText);
  const messageParts = [...(answer.messageParts ?? []), ...listed.values()];
  return messageParts.length > 0 ? { ...answer, messageParts } : answer;
}

/** Two pieces of one answer, with both their catalogs. */
export function merged<A extends object, B extends object>(first: A & Catalog, second: B & Catalog): A & B {
  const messageParts = [...(first.messageParts ?? []), ...(second.messageParts ?? [])];
  return { ...first, ...second, ...(messageParts.length > 0 && { messageParts }) };
}

export function withoutCatalog<T>(answer: T): T {
  if (typeof answer !== 'object' || answer === null || !('messageParts' in answer)) return answer;
  const { messageParts, ...rest } = answer;
  return rest as T;
}
