// `npx tsx test/bench/pattern-peer.ts FOLDER…`: everyday patterns, and every match on which ast-grep differs.
// ast-grep itself explains the known differences, so that stet is not its own judge.
import { spawnSync } from 'node:child_process';
import { locateAll } from '../../server/operations/locate.ts';
import { sampleFiles } from '../support/corpus.ts';
import { grammars, locating } from '../support/operate.ts';
import { astGrep } from './peers.ts';

const FILES = 1000;
const PATTERNS = {
  typescript: [
    ['new Error(…)', 'new Error($$$A)'],
    ['….map(…)', '$X.map($$$A)'],
    ['… === undefined', '$X === undefined'],
    ["typeof … === 'string'", "typeof $X === 'string'"],
    ['Object.keys(…)', 'Object.keys($$$A)'],
  ],
  python: [
    ['isinstance(…, …)', 'isinstance($A, $B)'],
    ['… is None', '$X is None'],
    ['….append(…)', '$X.append($$$A)'],
    ['len(…)', 'len($$$A)'],
  ],
  go: [
    ['… != nil', '$X != nil'],
    ['if err != nil { … }', 'if err != nil { $$$A }'],
    ['len(…) == 0', 'len($A) == 0'],
  ],
  rust: [
    ['….unwrap()', '$X.unwrap()'],
    ['….is_empty()', '$X.is_empty()'],
    ['Vec::new()', 'Vec::new()'],
    ['… as u64', '$X as u64'],
  ],
  java: [
    ['… == null', '$X == null'],
    ['….equals(…)', '$X.equals($$$A)'],
    ['throw new IllegalArgumentException(…);', 'throw new IllegalArgumentException($$$A);'],
    ['Objects.requireNonNull(…)', 'Objects.requireNonNull($$$A)'],
  ],
};

interface Hit {
  path: string;
  line: number;
  text: string;
}

function askPeer(language: string, args: string[], input?: string): Hit[] {
  const all = ['run', '-l', language, '--json=compact', ...args];
  const { stdout } = spawnSync(astGrep(), all, { input, encoding: 'utf8', maxBuffer: 2 ** 28 });
  return JSON.parse(stdout).map(({ file, range, text }) => ({
    path: file,
    line: range.start.line + 1,
    text,
  }));
}

const oneLine = (text: string) => text.replace(/\s+/g, ' ');
const show = ({ path, line, text }: Hit) => `${path}:${line} ${oneLine(text)}`;

function without(hits: Hit[], others: Hit[]): Hit[] {
  const shown = new Set(others.map(show));
  return hits.filter((hit) => !shown.has(show(hit)));
}

/** Why ast-grep lacks a match, given that it does take the same text for one when that stands alone. */
function explain(language: string, pattern: string, { path, line, text }: Hit): string | undefined {
  const matchesAlone = (code: string) =>
    askPeer(language, ['-p', pattern, '--stdin'], `${code};`).some((hit) => hit.text === code);
  if (language === 'typescript')
    return text.includes('?.') && matchesAlone(text.replaceAll('?.', '.')) ? 'after ?.' : undefined;
  if (language !== 'rust' || !matchesAlone(text)) return undefined;
  const holds = (tokens: Hit) =>
    tokens.line <= line && line < tokens.line + tokens.text.split('\n').length && tokens.text.includes(text);
  return askPeer(language, ['--kind', 'token_tree', path]).some(holds) ? 'in a macro' : undefined;
}

/** The same `if`: ast-grep's match is the whole statement, and stet's ends where the pattern does. */
function goesOnWithElse(ours: Hit, theirs: Hit): boolean {
  return (
    ours.path === theirs.path && ours.line === theirs.line && theirs.text.startsWith(`${ours.text} else `)
  );
}

async function search(files: { path: string; text: string }[], patterns: string[]): Promise<Hit[][]> {
  const hits = patterns.map((): Hit[] => []);
  for (const { path, text } of files) {
    const source = await grammars.open(path, text);
    for (const [i, pattern] of patterns.entries())
      for (const { from, to } of (await locateAll(source, { pattern }, locating)) as any[])
        hits[i].push({ path, line: source.lines.numberAt(from), text: text.slice(from, to) });
    for (const parsed of grammars.withTrees) parsed.release();
  }
  return hits;
}

const byLanguage = sampleFiles(process.argv.slice(2), FILES);
for (const [language, patterns] of Object.entries(PATTERNS)) {
  const files = byLanguage.get(language);
  if (!files) continue;
  const found = await search(
    files,
    patterns.map(([pattern]) => pattern),
  );
  for (const [i, [pattern, theirPattern]] of patterns.entries()) {
    const theirs = askPeer(language, ['-p', theirPattern, ...files.map(({ path }) => path)]);
    console.log(
      `${language}, ${files.length} files, ${pattern}: stet ${found[i].length}, ast-grep ${theirs.length}`,
    );
    const explained = new Map<string, number>();
    for (const hit of without(found[i], theirs)) {
      const isShorter = theirs.some((other) => goesOnWithElse(hit, other));
      const reason = isShorter ? 'without its else' : explain(language, theirPattern, hit);
      if (reason) explained.set(reason, (explained.get(reason) ?? 0) + 1);
      else console.log(`  only stet: ${show(hit)}`);
    }
    for (const [reason, count] of explained) console.log(`  only stet, ${reason}: ${count}`);
    for (const hit of without(theirs, found[i]))
      if (!found[i].some((own) => goesOnWithElse(own, hit))) console.log(`  only ast-grep: ${show(hit)}`);
  }
}
