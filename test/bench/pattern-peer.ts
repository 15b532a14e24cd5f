// `npx tsx test/bench/pattern-peer.ts FOLDER…`: everyday patterns, and every match on which ast-grep differs.
import { spawnSync } from 'node:child_process';
import { locateAll } from '../../server/operations/locate.ts';
import { sampleFiles } from '../support/corpus.ts';
import { grammars, locating } from '../support/operate.ts';
import { astGrep } from './peers.ts';

const FILES = 60;
const PATTERNS = {
  typescript: [
    ['new Error(…)', 'new Error($$$A)'],
    ['….map(…)', '$X.map($$$A)'],
    ['… === undefined', '$X === undefined'],
    ['… instanceof Error', '$X instanceof Error'],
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

const byLanguage = sampleFiles(process.argv.slice(2), FILES);
for (const [language, patterns] of Object.entries(PATTERNS)) {
  const files = byLanguage.get(language) ?? [];
  const sources = await Promise.all(files.map(({ path, text }) => grammars.open(path, text)));
  for (const [pattern, theirPattern] of files.length > 0 ? patterns : []) {
    const place = (path, line, text) => `${path}:${line} ${text.replace(/\s+/g, ' ')}`;
    const ours = new Set<string>();
    for (const source of sources)
      for (const { from, to } of (await locateAll(source, { pattern }, locating)) as any[])
        ours.add(place(source.path, source.lines.numberAt(from), source.text.slice(from, to)));
    const args = [
      'run',
      '-p',
      theirPattern,
      '-l',
      language,
      '--json=compact',
      ...files.map(({ path }) => path),
    ];
    const found = JSON.parse(spawnSync(astGrep(), args, { encoding: 'utf8', maxBuffer: 2 ** 28 }).stdout);
    const theirs = new Set<string>(
      found.map(({ file, range, text }) => place(file, range.start.line + 1, text)),
    );
    console.log(`${language} ${pattern}: stet ${ours.size}, ast-grep ${theirs.size}`);
    for (const one of ours) if (!theirs.has(one)) console.log(`  only stet: ${one}`);
    for (const one of theirs) if (!ours.has(one)) console.log(`  only ast-grep: ${one}`);
  }
  for (const source of grammars.withTrees) source.release();
}
