import { expect, test } from 'vitest';
import { composedSpecifier } from '../../server/workspace/semantics/specifiers.ts';

const importer = { from: '/p/main.ts', to: '/p/bin/main.ts' };

test.for([
  [['./lib/cart.js', '../cart.js'], '../lib/cart.js'],
  [['../cart.js', './lib/cart.js'], '../lib/cart.js'],
  [['../cart.js', './bin/cart.js'], './cart.js'],
  [['../cart.js', '@lib/cart.js'], undefined],
  [['./a/cart.js', './b/cart.js'], undefined],
  [['../cart.js', './bin'], undefined],
] as const)('the rewrites %j of one specifier', ([rewrites, expected]) => {
  expect(composedSpecifier(importer, './cart.js', rewrites)).toBe(expected);
});
