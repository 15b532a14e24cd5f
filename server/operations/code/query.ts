// The `query` target: nodes by a tree-sitter query.
import type { Query, QueryCapture, QueryMatch } from 'web-tree-sitter';
import { field, say } from '../../protocol/message.ts';
import { spanOf } from '../../syntax/code/captures.ts';
import type { Language } from '../../syntax/language.ts';
import type { Source } from '../../syntax/source.ts';
import { limits } from '../../text/limits.ts';
import { contains } from '../../text/lines.ts';
import { clip } from '../listing.ts';
import { Refusal } from '../refusal.ts';
import { isRisky } from '../regex.ts';
import { splice } from '../splice.ts';
import { each, type Match, type Search, type TargetKind } from '../target.ts';
import { withoutTree } from './miss.ts';

/** Compiling cannot be interrupted, so a query's size is bounded instead. */
const QUERY_CHARACTERS = 4000;
const MATCH_PREDICATE = /#((?:not-)?match\?)(?=\s+@[\w.-]+\s+"((?:[^"\\]|\\.)*)")/g;
/** tree-sitter skips a predicate with this prefix, so a risky `#match?` can run where it stalls no other client. */
const DEFERRED = 'deferred-';
const KNOWN_PREDICATES = '#eq?, #match?, #any-of? and their #not- forms';

function compile(source: Source, text: string): Query | Refusal {
  if (text.length > QUERY_CHARACTERS)
    return new Refusal('too-large', `The query is over ${QUERY_CHARACTERS} characters.`, {
      advice: 'Split it.',
    });
  let query: Query;
  try {
    query = source.grammars.compile(
      source.language,
      text.replace(MATCH_PREDICATE, (whole, name: string, regex: string) =>
        isRisky(regex) ? `#${DEFERRED}${name}` : whole,
      ),
    )!;
  } catch (error) {
    return new Refusal(
      'invalid-pattern',
      `The query is not valid for ${source.language.id}: ${clip((error as Error).message)}.`,
      {
        advice: say`Send a tree-sitter query such as (function_declaration) @target, or use ${field('pattern')}.`,
      },
    );
  }
  // A predicate that is skipped would let the query match more than was meant.
  const unknown = query.predicates.flat().find(({ operator }) => !operator.startsWith(DEFERRED))?.operator;
  if (!unknown && query.captureNames.length > 0) return query;
  query.delete();
  return unknown
    ? new Refusal('invalid-pattern', `The predicate #${unknown} is not known.`, {
        advice: `Use ${KNOWN_PREDICATES}.`,
      })
    : compileCaptured(source, text);
}

/** Each language's last query, since a search runs one over many files. A match needs none once it is made. */
const lastQueries = new WeakMap<Language, { text: string; query: Query | Refusal }>();

function compiled(source: Source, text: string): Query | Refusal {
  const last = lastQueries.get(source.language);
  if (last?.text === text) return last.query;
  const query = compile(source, text);
  if (last && !(last.query instanceof Refusal)) last.query.delete();
  lastQueries.set(source.language, { text, query });
  return query;
}

/** A query with no capture means the node that it describes. */
function compileCaptured(source: Source, text: string): Query | Refusal {
  return text.endsWith('\n@target') || text.trim() === ''
    ? new Refusal('invalid-pattern', 'The query captures nothing.', { advice: 'Mark a node with @target.' })
    : compile(source, `${text}\n@target`);
}

/** `@target` or `@match` if the query has one, else the outermost capture. */
function toMatch(text: string, { captures }: QueryMatch, named: string | undefined): Match[] {
  const size = ({ node }: QueryCapture): number => node.endIndex - node.startIndex;
  // A capture such as `@_name` is there only for a predicate.
  const meant = captures.filter(({ name }) => !name.startsWith('_'));
  const main = named ?? (meant.length > 0 ? meant : captures).toSorted((a, b) => size(b) - size(a))[0]?.name;
  const others = captures
    .filter(({ name }) => name !== main)
    .map(({ node }) => text.slice(node.startIndex, node.endIndex));
  return captures
    .filter(({ name }) => name === main)
    .map(({ node }) => ({ ...spanOf(node), ...(others.length > 0 && { captures: others }) }));
}

/** A text that a deferred predicate has yet to pass. */
interface DeferredTest {
  readonly regex: string;
  readonly text: string;
  readonly negated: boolean;
}

function deferredTests(text: string, query: Query, { patternIndex, captures }: QueryMatch): DeferredTest[] {
  return query.predicates[patternIndex]!.flatMap(({ operator, operands: [capture, regex] }) =>
    captures
      .filter(({ name }) => capture?.type === 'capture' && name === capture.name)
      .map(({ node }) => ({
        regex: regex?.type === 'string' ? regex.value : '',
        text: text.slice(node.startIndex, node.endIndex),
        negated: operator.includes('not-'),
      })),
  );
}

async function run(source: Source, query: Query, { scope, runRegex }: Search): Promise<Match[] | Refusal> {
  const end = performance.now() + limits.queryMs;
  const late = (): boolean => performance.now() > end;
  const named = ['target', 'match'].find((name) => query.captureNames.includes(name));
  const found = query
    .matches(source.tree!.rootNode, {
      startPosition: source.pointAt(scope.from),
      endPosition: source.pointAt(scope.to),
      progressCallback: late,
    })
    .map((match) => ({
      matches: toMatch(source.text, match, named),
      tests: deferredTests(source.text, query, match),
    }));

  const byPlace = new Map<string, Match>();
  for (const { matches, tests } of found) {
    let passes = !late();
    for (const { regex, text, negated } of tests)
      passes &&= (await runRegex(new RegExp(regex, 'g'), text)).length > 0 !== negated;
    for (const match of passes ? matches : [])
      if (contains(scope, match)) byPlace.set(`${match.from}-${match.to}`, match);
  }
  if (!late()) return [...byPlace.values()].sort((a, b) => a.from - b.from || b.to - a.to);
  return new Refusal('timeout', `The query took over ${limits.queryMs} ms.`, {
    advice: say`Simplify it, or narrow it with ${field('within')}.`,
  });
}

export const queryTarget: TargetKind = {
  actions: ['newText', 'at', 'delete'],

  async find(source, step, search) {
    if (!source.tree) return withoutTree(source, 'invalid-pattern');
    const query = compiled(source, step.query!);
    if (query instanceof Refusal) return query;
    try {
      return await run(source, query, search);
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      return new Refusal('invalid-pattern', `${error.message}.`, {
        advice: '#match? takes a JavaScript regular expression.',
      });
    }
  },

  explain: () =>
    new Refusal('not-found', 'The query matches nothing.', {
      advice: say`Try a looser query, or ${field('pattern')}.`,
    }),
  change: each(splice),
};
