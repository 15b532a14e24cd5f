// Decides what a rename takes, over all its files together, or why it must be refused.
import { field, filePath, joined, phrase, say, type Message } from '../../protocol/message.ts';
import { spellPath, type Declaration } from '../../syntax/code/declarations.ts';
import { regionsOf } from '../../syntax/embedded/regions.ts';
import { hasSymbols } from '../../syntax/embedded/structure.ts';
import type { Source } from '../../syntax/source.ts';
import { declarationNamedAt, hasIdentifier } from '../../syntax/uses/identifiers.ts';
import { identifierOf } from '../../syntax/uses/name.ts';
import { useRulesOf } from '../../syntax/uses/rules.ts';
import { addTo } from '../../text/lists.ts';
import { counted } from '../../text/plural.ts';
import { innermost } from '../innermost.ts';
import { clip } from '../listing.ts';
import { Refusal } from '../refusal.ts';
import { isOutdated, OUTDATED, type UsesStep } from './resolution.ts';
import { refuseTakenName } from './taken.ts';
import type { UseMatch } from './target.ts';

export interface FileUses {
  readonly source: Source;
  readonly uses: readonly UseMatch[];
}

const LISTED_FILES = 20;
const LISTED_LINES = 12;

/** For each file, the uses to rename. `neighbours` are the files that share a scope with the declaration's. */
export function selectRenames(
  files: readonly FileUses[],
  neighbours: readonly Source[],
  step: UsesStep,
  caution?: Message,
): UseMatch[][] | Refusal {
  const parts = files.flatMap(byLanguage);
  for (const part of parts) {
    const invalid = checkNewName(part, step);
    if (invalid) return invalid;
  }
  const taken = step.force
    ? undefined
    : refuseTakenName(
        parts,
        [...neighbours, ...files.flatMap(({ source }) => scriptsOf(source, step.rename!))],
        step,
      );
  const objection = step.force ? undefined : step.resolution?.objection;
  const refusal = taken ?? objection ?? refuseUncertain(files, step, caution);
  if (refusal) return refusal;
  // If any `.save` is renamed, the key in `{save}` may be what it reads, and must follow.
  const keysChange = parts.some(({ source, uses }) => uses.some((use) => isKey(source, use)));
  return files.map(({ uses }) => (keysChange ? [...uses] : uses.map(keepingKey)));
}

function keepingKey(use: UseMatch): UseMatch {
  if (use.inner) return { ...use, inner: { ...use.inner, match: keepingKey(use.inner.match as UseMatch) } };
  return use.shorthand && use.role !== 'import' ? { ...use, keepsKey: true } : use;
}

/** A file's uses, as they were found in its own text and in each language inside it. */
function byLanguage(file: FileUses): FileUses[] {
  const groups = new Map<Source, UseMatch[]>();
  for (const use of file.uses) {
    const { source, match } = innermost(file.source, use);
    addTo(groups, source, match as UseMatch);
  }
  return [...groups].map(([source, uses]) => ({ source, uses }));
}

/** The scripts or cells of a file that hold a word. They share one top level. */
function scriptsOf(source: Source, word: string): Source[] {
  return regionsOf(source).flatMap((region) =>
    hasSymbols(region) && region.text.includes(word) ? region.source : [],
  );
}

/** A suite named `cart` has nothing to do with the identifiers named `cart`. */
export function refuseUnnamed(
  source: Source,
  declarations: readonly Declaration[],
  symbol: string,
): Refusal | undefined {
  const name = identifierOf(source, symbol);
  if (declarations.some((declaration) => hasIdentifier(source, declaration, name))) return undefined;
  return new Refusal(
    'invalid-params',
    `The name of ${clip(symbol, 60)} is no identifier, so it has no uses to rename.`,
    {
      advice: say`Change it with ${field('oldText')} and ${field('newText')}.`,
    },
  );
}

function checkNewName({ source, uses }: FileUses, step: UsesStep): Refusal | undefined {
  const { name, reserved, reservedMembers, sigil } = useRulesOf(source);
  const newName = step.rename!;
  const bare = newName.replace(sigil, '');
  if (bare === identifierOf(source, step.uses!))
    return new Refusal('invalid-params', say`${field('rename', clip(newName, 60))} is the name that it has.`);
  const isReserved = reserved.has(bare) && !(reservedMembers && uses.every(({ member }) => member));
  if (name.test(bare) && !isReserved) return undefined;
  const why = isReserved ? 'a reserved word' : 'no identifier';
  return new Refusal(
    'invalid-params',
    say`${field('rename', clip(newName, 60))} is ${why} in ${source.language.id}.`,
    { advice: 'Send the new name alone, with no qualifier.' },
  );
}

/** Whether a use names a member or a key, and no variable. `module::save` names the same thing as `save`. */
function isKey(source: Source, use: UseMatch): boolean {
  if (use.role === 'import' || !use.member) return false;
  return source.text.slice(use.from - 2, use.from) !== '::';
}

function refuseUncertain(files: readonly FileUses[], step: UsesStep, caution?: Message): Refusal | undefined {
  const { all, count } = step;
  const uses = files.flatMap((file) => file.uses);
  const first = files[0]!.source;
  const name = identifierOf(first, step.uses!);
  const found = `${counted(uses.length, 'identifier')} in ${counted(files.length, 'file')}`;
  const subject = `${found} ${uses.length === 1 ? 'is' : 'are'} named ${name}`;
  if (count !== undefined && count !== uses.length) {
    const expected = phrase('expectedCount', say`and ${field('count')} is ${count}`, { count });
    return new Refusal(
      uses.length < count ? 'not-found' : 'ambiguous',
      say`${subject}, ${expected}:\n${byFile(files)}`,
    );
  }
  if (all || uses.every(({ certain }) => certain)) return undefined;
  const unsure = files
    .map(({ source, uses }) => ({ source, uses: uses.filter(({ certain }) => !certain) }))
    .filter(({ uses }) => uses.length > 0);
  const problem = uses.some(({ certain }) => certain)
    ? say`${subject}. These may or may not mean this symbol:\n${byFile(unsure)}`
    : say`${subject}, and syntax alone cannot tell if all mean this symbol:\n${byFile(files)}`;
  const outdated = files.some(({ source }) => isOutdated(source, step.resolution)) && OUTDATED;
  return new Refusal('ambiguous', joined([problem, caution, step.resolution?.doubt, outdated], '\n'), {
    advice: say`To rename every one, add ${field('all', true)}. ${field('glob')} limits the files.`,
  });
}

function byFile(files: readonly FileUses[]): Message {
  const rows = files.slice(0, LISTED_FILES).map(({ source, uses }) => {
    const isDeclaration = ({ role }: UseMatch): number => Number(role === 'declaration');
    const ordered = uses.toSorted((a, b) => isDeclaration(b) - isDeclaration(a));
    const places = [...new Set(ordered.map((use) => placeOf(source, use)))];
    const more = places.length > LISTED_LINES && ` and ${places.length - LISTED_LINES} more lines`;
    return say`${filePath(source.path)}: ${places.slice(0, LISTED_LINES).join(', ')}${more}`;
  });
  const unlisted = files.length - rows.length;
  const rest =
    unlisted > 0 && say`[${counted(unlisted, 'more file')}: locate with ${field('uses')} lists them]`;
  return joined([...rows, rest], '\n');
}

/** A second declaration is the sign of another symbol, so declarations are named, and come first. */
function placeOf(source: Source, use: UseMatch): string {
  const line = source.lines.numberAt(use.from);
  if (use.role !== 'declaration') return String(line);
  const inner = innermost(source, use);
  const declaration = declarationNamedAt(inner.source, inner.match);
  return `${line} (declares ${declaration ? spellPath(inner.source, declaration) : 'a local'})`;
}
