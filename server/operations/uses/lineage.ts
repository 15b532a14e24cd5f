// Which types inherit from which, going by the names in their headers.
import { holdsDeclarations } from '../../syntax/code/assemble.ts';
import { allDeclarations, type Declaration } from '../../syntax/code/declarations.ts';
import type { Source } from '../../syntax/source.ts';

export interface Type {
  readonly name: string;
  /** The names in its header, but for type arguments: `Base` for `class Kid extends Base<Item>`. */
  readonly bases: readonly string[];
}

const WORD = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
const TYPE_ARGUMENTS = /<[^<>]*>|\[[^[\]]*\]/g;

/** The type that declares a member. A function's locals and a file's top level have none. */
export function ownerOf(source: Source, { parent }: Declaration): Type | undefined {
  return parent && holdsDeclarations(parent.kind) ? typeOf(source, parent) : undefined;
}

export function typesIn(source: Source): Type[] {
  return allDeclarations(source).flatMap((each) =>
    holdsDeclarations(each.kind) ? typeOf(source, each) : [],
  );
}

function typeOf(source: Source, { name, nameAt, body, extends: extended }: Declaration): Type {
  const from = nameAt + name.length;
  let header = source.text.slice(from, body?.from ?? from);
  while (header.search(TYPE_ARGUMENTS) >= 0)
    header = header.replace(TYPE_ARGUMENTS, (found) => ' '.repeat(found.length));
  // Nearly every file holds a keyword, so it must not be searched for.
  const isName = ({ 0: word, index }: RegExpExecArray): boolean =>
    source.tree?.rootNode.descendantForIndex(from + index, from + index + word.length)?.isNamed ?? false;
  return { name: extended ?? name, bases: [...header.matchAll(WORD)].filter(isName).map(([word]) => word) };
}

/** The names of all that a type inherits from, as far as `known` has their own bases. */
export function ancestorsOf(type: Type, known: ReadonlyMap<string, readonly string[]>): Set<string> {
  const names = new Set(type.bases);
  for (const name of names) for (const base of known.get(name) ?? []) names.add(base);
  return names;
}
