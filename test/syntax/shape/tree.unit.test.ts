import { expect, test } from 'vitest';
import { CodeTree } from '../../../server/syntax/shape/tree.ts';
import { yielding } from '../../../server/syntax/yielding.ts';
import { grammars } from '../../support/operate.ts';

test('two long macro calls that share one parse each have their own nodes', async () => {
  const call = `vec![f(x), ${'1, '.repeat(8000)}]`;
  const text = `fn a() { ${call}; ${call}; }\n`;
  const source = await grammars.open('a.rs', text);
  const spans = [text.indexOf('f(x)'), text.lastIndexOf('f(x)')].map((from) => ({ from, to: from + 4 }));
  const types = await yielding(() => {
    const tree = CodeTree.of(source)!;
    return spans.map((span) => tree.exactly(span)?.type);
  });
  for (const parsed of grammars.withTrees) parsed.release();
  expect(types).toEqual(['call_expression', 'call_expression']);
});
