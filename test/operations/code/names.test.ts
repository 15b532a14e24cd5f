import { expect, test } from 'vitest';
import { refusal, sandbox } from '../../support/sandbox.ts';

const RUST = `/// Adds one.
///
/// Never panics.
fn a() {}

impl fmt::Display for Version {
    fn fmt(&self) { b() }
}

impl Debug for Version {
    fn fmt(&self) { c() }
}
`;

test('a read gives the span, and says where the doc comment is', async () => {
  const box = sandbox();
  box.write('a.rs', RUST);
  expect(await box.stet.read({ path: 'a.rs', symbol: 'a' })).toMatchObject({
    text: 'fn a() {}',
    notes: [expect.stringMatching(/doc comment is in lines 1.3/)],
  });
  expect((await box.stet.read({ path: 'a.rs', symbol: 'Debug::fmt' })).notes).toBeUndefined();
});

test('the members of two blocks are told apart by names that work as targets', async () => {
  const box = sandbox();
  box.write('a.rs', RUST);
  const { message } = await refusal(box.stet.read({ path: 'a.rs', symbol: 'Version.fmt' }));
  const names = { 'impl fmt::Display for Version.fmt': 'b()', 'impl Debug for Version.fmt': 'c()' };
  for (const [symbol, call] of Object.entries(names)) {
    expect(message).toContain(symbol);
    expect((await box.stet.read({ path: 'a.rs', symbol })).text).toContain(call);
  }
});
