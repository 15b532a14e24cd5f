import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

// If V8 optimises Swift's lexer, Node 24 dies of it after the answer, and Node 22 does not exit.
test('a command with no daemon edits Swift and exits', async () => {
  const types = Array.from(
    { length: 200 },
    (_, i) => `struct A${i} {\n  func f() -> Int { return ${i} }\n}\n`,
  );
  const box = sandbox({ 'a.swift': types.join('') });
  const edit = ['edit', 'a.swift', '--symbol', 'A7.f', '--new', 'func g() {}'];
  expect(await box.run(['--no-daemon', ...edit])).toMatchObject({ status: 0, stderr: '' });
  expect(box.text('a.swift')).toContain('struct A7 {\n  func g() {}\n}');
});
