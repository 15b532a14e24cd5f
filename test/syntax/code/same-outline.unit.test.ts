// The same text gives the same outline, whatever was parsed before it and however it was reached.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { outline } from '../../../server/syntax/structure.ts';
import { grammars } from '../../support/operate.ts';
import { seeded, trialCount } from '../../support/random.ts';

const SAMPLES = 'test/fixtures/languages';
const SLIPS = ['', '\n', '{', '}', '(', ')', '"', '#', ';', ' x ', '<', '/*', '@'];
const ROUNDS = trialCount(25);

test.each(readdirSync(SAMPLES).filter((name) => name.startsWith('sample.')))(
  'incremental and fresh parses of %s give one outline',
  async (name) => {
    const random = seeded(7);
    let source = await grammars.open(name, readFileSync(`${SAMPLES}/${name}`, 'utf8'));
    outline(source);
    const step = (change) => {
      const next = source.edited([change]);
      source.release();
      source = next;
      const fresh = source.withText(source.text);
      expect(outline(source), source.text).toEqual(outline(fresh));
      fresh.release();
    };
    for (let round = 0; round < ROUNDS; round++) {
      const from = random.below(source.text.length);
      const to = Math.min(source.text.length, from + random.below(4));
      const insert = random.pick(SLIPS);
      const undo = { from, to: from + insert.length, insert: source.text.slice(from, to) };
      step({ from, to, insert });
      if (random.below(5) > 0) step(undo);
    }
    source.release();
  },
);

test("a parse does not start from what the last one left in its scanner's memory", async () => {
  const treeOf = async (text) => {
    const source = await grammars.open('a.swift', text);
    const tree = source.tree!.rootNode.toString();
    source.release();
    return tree;
  };
  const text = 'let a = #"x"#\nfunc f() {\n  g(a)\n}\n';
  const first = await treeOf(text);
  expect(first).not.toContain('ERROR');
  for (const unfinished of ['#expect(a)\n', 'let a = ##"x\\##(', 'func f() {\n  #expect(a == "b")\n}\n']) {
    await treeOf(unfinished);
    expect(await treeOf(text)).toBe(first);
  }
});
