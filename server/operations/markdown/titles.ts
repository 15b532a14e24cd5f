// Finds sections by title or by path, for the `section` and `table` targets.
import { folded } from '../../syntax/markdown/inline.ts';
import { splitMarkers } from '../../syntax/markdown/links.ts';
import type { HeadingMark } from '../../syntax/markdown/marks.ts';
import { contents, titlesOf, type Section } from '../../syntax/markdown/sections.ts';
import type { Analysis, Source } from '../../syntax/source.ts';
import type { Span } from '../../text/lines.ts';
import { addTo } from '../../text/lists.ts';
import { bestScoring, nameSimilarity } from '../names.ts';
import { Refusal } from '../refusal.ts';
import { quoted } from './refusals.ts';

const NUMBER = /^(?:§ ?)?(?:\d+(?:\.\d+)*[.):]?|[a-z](?:\.\d+)+\.?|(?:[a-z]|[ivx]+)[.)]) (?:- )?(?=\S)/;
const EMOJI = /[\p{Extended_Pictographic}\p{Emoji_Modifier}]|\uFE0F|\u200D/gu;

/** The ways of comparing a name with a title, strictest first. `keys` normalises the title, and `asked` the name. */
const WAYS: { keys(heading: HeadingMark): string[]; asked(name: string): string }[] = [
  { keys: ({ title, written }) => [title, written], asked: (name) => name },
  { keys: ({ title, written }) => [folded(title), folded(splitMarkers(written)[1])], asked: folded },
  { keys: ({ title }) => [unnumbered(title)], asked: folded },
  { keys: ({ title }) => [undecorated(title), unnumbered(undecorated(title))], asked: undecorated },
];

export function unnumbered(title: string): string {
  return folded(title).replace(NUMBER, '');
}

/** Without emoji, brackets, a closing colon, an `{#anchor}` or the dot after its number. */
function undecorated(title: string): string {
  return folded(title.replace(EMOJI, '').replace(/[[\]]|\{#[\w-]+\}$|:$/g, '')).replace(
    /^(\d+(?:\.\d+)*)[.)] /,
    '$1 ',
  );
}

/** For each way, the sections by key. A way's index is made only when the stricter ones have missed. */
const indexes: Analysis<Map<string, Section[]>[]> = { compute: () => [] };

function titled(source: Source, way: number, name: string): readonly Section[] {
  const index = (source.get(indexes)[way] ??= indexBy(source.get(contents).sections, WAYS[way]!.keys));
  return index.get(WAYS[way]!.asked(name)) ?? [];
}

function indexBy(all: readonly Section[], keys: (heading: HeadingMark) => string[]): Map<string, Section[]> {
  const index = new Map<string, Section[]>();
  for (const section of all) for (const key of new Set(keys(section.heading))) addTo(index, key, section);
  return index;
}

/** The sections that a name means, in order. Only those that `counts` may win over a looser match. */
export function findSections(source: Source, name: string, counts: (section: Section) => boolean): Section[] {
  const whole = name.trim();
  // A title may itself hold a `>`, so the name is first tried uncut.
  const paths = [[whole], ...(whole.includes('>') ? [whole.split(/\s>\s/), whole.split('>')] : [])];
  for (let way = 0; way < WAYS.length; way++) {
    for (const path of paths) {
      const found = follow(source, way, path).filter(counts);
      if (found.length > 0) return found;
    }
  }
  return [];
}

function follow(source: Source, loosest: number, path: readonly string[]): Section[] {
  const [named, ...above] = path.toReversed().map((part) => {
    const [, hashes, name] = /^(?:(#{1,6})[ \t]+)?([^]*)$/.exec(part.trim())!;
    const found = WAYS.slice(0, loosest + 1).flatMap((_, way) => titled(source, way, name!));
    return new Set(found.filter(({ heading }) => !hashes || heading.level === hashes.length));
  });
  const under = (section: Section, skips: boolean): boolean => {
    let at: Section | undefined = section;
    return above.every((ancestors) => {
      do at = at?.parent;
      while (skips && at && !ancestors.has(at));
      return at !== undefined && ancestors.has(at);
    });
  };
  const direct = [...named!].filter((section) => under(section, false));
  const found = direct.length > 0 ? direct : [...named!].filter((section) => under(section, true));
  return found.sort((a, b) => a.from - b.from);
}

export function pathOf(section: Section | undefined): string {
  return titlesOf(section).join(' > ');
}

/** Refuses a name that no heading has, offering the nearest of `sections`. */
export function noSuchTitle(
  field: 'section' | 'table',
  name: string,
  sections: readonly Section[],
  placeOf: (section: Section) => Span,
): Refusal {
  const wanted = unnumbered(name.split('>').at(-1)!).slice(0, 200);
  const score = ({ heading: { title } }: Section): number =>
    Math.max(...[unnumbered(title), title].map((known) => nameSimilarity(wanted, known.slice(0, 200))));
  const candidates = bestScoring(sections, score).map((section) => {
    const { from, to } = placeOf(section);
    return { from, to, label: pathOf(section), amend: { [field]: pathOf(section) } };
  });
  const what = field === 'table' ? 'heading with a table' : 'heading';
  const titles = sections.map(({ heading }) => heading.title);
  const known = titles.length > 0 ? ` There are: ${quoted(titles)}.` : '';
  return new Refusal('not-found', `No ${what} is ${quoted([name])}.${candidates.length > 0 ? '' : known}`, {
    candidates,
  });
}
