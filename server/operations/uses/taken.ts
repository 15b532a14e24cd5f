// Whether a rename's new name is taken. A scope here is a declaration of the outline, or the file, so blocks
// inside one function count as one scope. That errs towards refusing.
import { filePath, say } from '../../protocol/message.ts';
import { declarationsAt, pathOf, type Declaration } from '../../syntax/code/declarations.ts';
import type { Source } from '../../syntax/source.ts';
import { declarationNamedAt, occurrencesOf, type Identifier } from '../../syntax/uses/identifiers.ts';
import { folderOf } from '../../syntax/uses/modules.ts';
import { identifierOf } from '../../syntax/uses/name.ts';
import { useRulesOf } from '../../syntax/uses/rules.ts';
import { matchesAt } from '../../syntax/uses/words.ts';
import { contains, type Span } from '../../text/lines.ts';
import { Refusal } from '../refusal.ts';
import type { Step } from '../target.ts';

/** A declaration or an import: an identifier that gives its name a meaning. */
interface Binding {
  readonly identifier: Identifier;
  /** The path of what holds it, which is empty at the top level: `Cart` for `Cart.add`. */
  readonly owner: string;
  /** Where its name means it with no qualifier. A member may have no such place. */
  readonly reach: Span | undefined;
  readonly kind: string;
}

/** Kinds, as the captures `@definition.KIND` name them in every language. */
const MEMBERS = new Set(['method', 'field', 'variant', 'property']);
const FUNCTIONS = new Set(['method', 'function']);
const VARIABLES = new Set(['field', 'variable']);

export function refuseTakenName(
  files: readonly { source: Source; uses: readonly Identifier[] }[],
  neighbours: readonly Source[],
  { uses: symbol, rename }: Step,
): Refusal | undefined {
  for (const { source, uses } of files) {
    const newName = identifierOf(source, rename!);
    if (newName === identifierOf(source, symbol!)) continue;
    const rival = rivalIn(source, uses, newName);
    if (rival) return taken(source, rival, newName);
    for (const other of neighbours.filter((each) => sharesScope(source, each))) {
      const owners = new Set(declaredOwners(source, uses).map(({ owner }) => owner));
      const namesakes = occurrencesOf(other, newName).identifiers;
      const twin = declaredOwners(other, namesakes).find(({ owner }) => owners.has(owner));
      if (twin) return taken(other, twin.identifier, newName);
    }
  }
  return undefined;
}

function sharesScope(a: Source, b: Source): boolean {
  // The scripts or cells of one file.
  if (a.path === b.path) return a !== b && a.language.lexicon === b.language.lexicon;
  return a.language === b.language && useRulesOf(a).folderScope && folderOf(a.path) === folderOf(b.path);
}

/** The bindings that other files can see. */
function declaredOwners(source: Source, identifiers: readonly Identifier[]): Binding[] {
  return bindingsAmong(
    source,
    identifiers.filter((each) => each.role === 'declaration' && declarationNamedAt(source, each)),
  );
}

/** An identifier that has the new name already, and would clash with a renamed one, hide it or be hidden by it. */
function rivalIn(source: Source, uses: readonly Identifier[], newName: string): Identifier | undefined {
  const namesakes = occurrencesOf(source, newName).identifiers;
  if (namesakes.length === 0) return undefined;
  const ours = bindingsAmong(source, uses);
  const theirs = bindingsAmong(source, namesakes);
  const twin = theirs.find((their) => ours.some(({ owner }) => owner === their.owner));
  if (twin) return twin.identifier;
  // After the rename, each use means the nearest binding of either name.
  const size = ({ reach }: Binding): number => (reach ? reach.to - reach.from : 0);
  const bindings = [...theirs, ...ours].sort((a, b) => size(a) - size(b));
  const bindingFor = (use: Identifier): Binding | undefined =>
    bindings.find(({ identifier }) => identifier === use) ??
    bindings.find((binding) => reaches(source, binding, use));
  const hiding = uses.map(bindingFor).find((binding) => binding && theirs.includes(binding));
  return hiding?.identifier ?? namesakes.find((namesake) => ours.includes(bindingFor(namesake)!));
}

function reaches(source: Source, { reach, kind }: Binding, use: Identifier): boolean {
  if (!reach || use.member || !contains(reach, use)) return false;
  // Where members need no qualifier, a method and a variable may share a name.
  if (!useRulesOf(source).bareMembers) return true;
  return use.role === 'call' ? !VARIABLES.has(kind) : !FUNCTIONS.has(kind);
}

function bindingsAmong(source: Source, identifiers: readonly Identifier[]): Binding[] {
  return identifiers.filter((each) => binds(source, each)).map((each) => bindingOf(source, each));
}

/** In an import, a name that is followed by more of its path, or by an alias, binds nothing: `a` in `a.b`, `a as b`. */
export function binds(source: Source, { role, to }: Identifier): boolean {
  if (role !== 'import') return role === 'declaration';
  return !matchesAt(useRulesOf(source).unbound, source.text, to);
}

function bindingOf(source: Source, identifier: Identifier): Binding {
  const declaration = declarationNamedAt(source, identifier);
  const holder = declaration
    ? declaration.parent
    : declarationsAt(source, identifier.from).findLast(({ body }) => body);
  const isMember = declaration !== undefined && (MEMBERS.has(declaration.kind) || identifier.member);
  const isReached = !isMember || useRulesOf(source).bareMembers;
  return {
    identifier,
    owner: ownerOf(declaration, holder),
    reach: isReached ? (holder ?? { from: 0, to: source.text.length }) : undefined,
    kind: declaration?.kind ?? (identifier.role === 'import' ? 'module' : 'variable'),
  };
}

/** A method that is declared apart from its type has the type in its own name: `Cart.add`. */
function ownerOf(declaration: Declaration | undefined, holder: Declaration | undefined): string {
  if (!declaration) return holder ? `${pathOf(holder).join('.')} ${holder.from}` : '';
  return pathOf(declaration)
    .join('.')
    .replace(/(?:^|\.|::?)[^.:]*$/, '');
}

function taken(source: Source, rival: Identifier, newName: string): Refusal {
  const verb = { declaration: 'declared', import: 'imported', call: 'called', reference: 'used' }[rival.role];
  const line = source.lines.numberAt(rival.from);
  return new Refusal(
    'exists',
    say`${newName} is already ${verb} in that scope, on line ${line} of ${filePath(source.path)}.`,
    { advice: 'Choose another name.', forcible: true },
  );
}
