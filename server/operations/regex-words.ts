// The literal texts that every match of a regex holds, so that a search can leave other files unread.
import { RegExpParser, type AST } from '@eslint-community/regexpp';

/** Every list must have one of its texts in the file. */
type Needs = string[][];

/** A document's text may come from a JSON string, where these are escaped. */
const ESCAPED_IN_JSON = /["\\]/;

export function wordsOfRegex({ source, flags }: RegExp): Needs {
  try {
    const mode = { unicode: flags.includes('u'), unicodeSets: flags.includes('v') };
    const { alternatives } = new RegExpParser().parsePattern(source, 0, source.length, mode);
    // A group may turn on `i` for itself, where JavaScript has such groups.
    return /\(\?[ms]*i[ms-]*:/.test(source) ? [] : needsOfAny(alternatives);
  } catch {
    return [];
  }
}

/** Of `a|b`, only one need match: so each gives its most telling need, and any of those will do. */
function needsOfAny(alternatives: readonly AST.Alternative[]): Needs {
  const each = alternatives.map(({ elements }) => needsOfAll(elements));
  if (each.length === 1) return each[0]!;
  if (each.some((needs) => needs.length === 0)) return [];
  const shortest = (texts: readonly string[]): number => Math.min(...texts.map(({ length }) => length));
  return [each.flatMap((needs) => needs.reduce((a, b) => (shortest(b) > shortest(a) ? b : a)))];
}

function needsOfAll(elements: readonly AST.Element[]): Needs {
  const runs = [''];
  const inner: Needs = [];
  for (const element of elements) {
    const character = characterOf(element);
    if (character !== undefined) runs.push(runs.pop()! + character);
    else {
      runs.push('');
      inner.push(...needsOf(element));
    }
  }
  return [...runs.filter(Boolean).map((run) => [run]), ...inner];
}

function characterOf(element: AST.Element): string | undefined {
  const character = element.type === 'Character' ? String.fromCodePoint(element.value) : undefined;
  return character && !ESCAPED_IN_JSON.test(character) ? character : undefined;
}

function needsOf(element: AST.Element): Needs {
  switch (element.type) {
    case 'Group':
    case 'CapturingGroup':
      return needsOfAny(element.alternatives);
    case 'Quantifier':
      return element.min > 0 ? needsOfAll([element.element]) : [];
    case 'Assertion':
      return 'alternatives' in element && !element.negate ? needsOfAny(element.alternatives) : [];
    default:
      return [];
  }
}
