// What the questions to language servers have in common.
import type { Source } from '../../syntax/source.ts';
import type { Parts } from '../parts.ts';
import type { SearchParts } from '../search/scan.ts';

export type ServerParts = SearchParts & Pick<Parts, 'servers'>;

/** How long a request waits for a server, unless it says. */
export const DEFAULT_WAIT_MS = 30_000;

/** A side is missing where there is no file. A move is two of these. */
export interface FileChange {
  readonly real: string;
  readonly before: Source | undefined;
  readonly after: Source | undefined;
}
