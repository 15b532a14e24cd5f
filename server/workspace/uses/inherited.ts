// Whether a member's new name is taken in a type above or below its own. Such a rename makes an override, which
// changes what runs and which no compiler reports.
import { innermost } from '../../operations/innermost.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { Match } from '../../operations/target.ts';
import { ancestorsOf, ownerOf, typesIn, type Type } from '../../operations/uses/lineage.ts';
import { filePath, say } from '../../protocol/message.ts';
import { allDeclarations } from '../../syntax/code/declarations.ts';
import type { Source } from '../../syntax/source.ts';
import { declarationNamedAt } from '../../syntax/uses/identifiers.ts';
import { wholeWords } from '../../syntax/uses/words.ts';
import { yielding } from '../../syntax/yielding.ts';
import type { Client } from '../access.ts';
import type { Job } from '../jobs.ts';
import { filesBelow } from '../search/globs.ts';
import { scan, type SearchParts } from '../search/scan.ts';

export interface Member {
  readonly source: Source;
  readonly at: number;
  readonly owner: Type;
}

type Holding = (words: readonly string[]) => AsyncGenerator<Source>;

export async function refuseInherited(
  parts: SearchParts,
  client: Client,
  renamed: readonly Member[],
  newName: string,
  job: Job,
): Promise<Refusal | undefined> {
  if (renamed.length === 0) return undefined;
  const lexicons = new Set(renamed.map(({ source }) => source.language.lexicon));
  const files = {
    ...filesBelow(parts.root),
    includes: (real: string) => lexicons.has(parts.grammars.languageOf(real).lexicon),
  };
  const holding: Holding = async function* (words) {
    for await (const { document } of scan(parts, client, files, job, { words: [[...words]] }))
      if (words.some((word) => wholeWords(document.source.text, word).length > 0)) yield document.source;
  };
  const rivals: Member[] = [];
  for await (const source of holding([newName]))
    rivals.push(...(await yielding(() => membersNamed(source, newName))));
  if (rivals.length === 0) return undefined;
  const known = await basesAbove([...renamed, ...rivals], holding);
  const inherits = (a: Member, b: Member): boolean =>
    a.owner.name !== b.owner.name && ancestorsOf(a.owner, known).has(b.owner.name);
  for (const member of renamed) {
    const rival = rivals.find((each) => inherits(member, each) || inherits(each, member));
    if (rival) return taken(member, rival, newName);
  }
  return undefined;
}

/** The members that some matches declare. */
export function membersAt(source: Source, matches: readonly Match[]): Member[] {
  return matches.flatMap((found) => {
    const inner = innermost(source, found);
    const declaration = declarationNamedAt(inner.source, inner.match);
    const owner = declaration && ownerOf(inner.source, declaration);
    return owner ? [{ source: inner.source, at: inner.match.from, owner }] : [];
  });
}

function membersNamed(source: Source, name: string): Member[] {
  return allDeclarations(source).flatMap((declaration) => {
    const owner = declaration.name === name ? ownerOf(source, declaration) : undefined;
    return owner ? [{ source, at: declaration.nameAt, owner }] : [];
  });
}

/** The bases of every type above these members' own, by its name. Types that share a name count as one. */
async function basesAbove(members: readonly Member[], holding: Holding): Promise<Map<string, string[]>> {
  const known = new Map<string, string[]>();
  let wanted = members.flatMap(({ owner }) => owner.bases);
  while (wanted.length > 0) {
    const level = new Map(wanted.map((name): [string, string[]] => [name, []]));
    for await (const source of holding([...level.keys()]))
      for (const { name, bases } of await yielding(() => typesIn(source))) level.get(name)?.push(...bases);
    for (const [name, bases] of level) known.set(name, bases);
    wanted = [...level.values()].flat().filter((name) => !known.has(name));
  }
  return known;
}

function taken(member: Member, { source, at, owner }: Member, newName: string): Refusal {
  const place = say`line ${source.lines.numberAt(at)} of ${filePath(source.path)}`;
  return new Refusal(
    'exists',
    say`${owner.name}.${newName} is already declared on ${place}. One of ${member.owner.name} and ${owner.name} inherits from the other, so the rename would make an override.`,
    { advice: 'Choose another name.', forcible: true },
  );
}
