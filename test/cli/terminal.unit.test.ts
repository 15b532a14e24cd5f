import { Writable } from 'node:stream';
import { expect, test } from 'vitest';
import { print } from '../../server/cli/terminal.ts';

test.each([
  [true, 'a\\x1b[2J \\u202eb\\u2066 שלום\n'],
  [false, 'a\x1b[2J \u202eb\u2066 שלום\n'],
])('controls and changes of direction are escaped for a terminal alone (%s)', async (isTTY, wanted) => {
  let written = '';
  const stream = new Writable({ write: (chunk, _encoding, done) => ((written += chunk), done()) });
  await print('a\x1b[2J \u202eb\u2066 שלום', Object.assign(stream, { isTTY }) as NodeJS.WriteStream);
  expect(written).toBe(wanted);
});
