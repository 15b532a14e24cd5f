// The items and problems that every format gives, whatever its parser.
import type { Span } from '../text/lines.ts';
import type { Source } from './source.ts';

/** A declaration, a section, a table, a key or an element. */
export interface Item extends Span {
  readonly name: string;
  readonly kind: string;
  readonly signature?: string;
  readonly columns?: readonly string[];
  readonly rows?: number;
  readonly children: readonly Item[];
}

export interface Problem extends Span {
  readonly message: string;
}

export interface Structure {
  outline(source: Source): readonly Item[];
  /** The path of the innermost item that holds a span, as a target would spell it. Cheap on any size of file. */
  enclosing(source: Source, span: Span): string | undefined;
  /** The syntax errors, in order. */
  problems(source: Source): readonly Problem[];
}
