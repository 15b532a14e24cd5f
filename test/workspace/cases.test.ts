// Runs every case in test/cases through the real daemon.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openSandbox, refusal } from '../support/sandbox.ts';

let box: ReturnType<typeof openSandbox>;
beforeAll(() => void (box = openSandbox()));
afterAll(() => box.dispose());

const bytesOf = (text, base64) => (base64 === undefined ? Buffer.from(text) : Buffer.from(base64, 'base64'));

describe.each(readdirSync('test/cases').filter((name) => name.endsWith('.jsonl')))('%s', (name) => {
  const cases = readFileSync(`test/cases/${name}`, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

  test.each(cases.map((each) => [each.id, each.why, each]))('%s: %s', async (_id, _why, each) => {
    const { path, expect: wanted } = each;
    for (const entry of readdirSync(box.root)) rmSync(box.path(entry), { recursive: true });
    const before = bytesOf(each.before, each.beforeBase64);
    box.write(path, before);
    const request = box.stet.edit({
      path,
      edits: each.edits ?? [each.edit],
      force: each.force,
      sequential: each.sequential,
    });
    if (wanted.refuse) {
      const error = await refusal(request);
      expect([wanted.refuse].flat(), error.message).toContain(error.reason ?? 'invalid-params');
      expect(error.message + JSON.stringify(error.data?.candidates)).toContain(
        wanted.says ?? 'Nothing was written',
      );
      expect(box.bytes(path)).toEqual(before);
    } else {
      const { documents } = await request;
      const after = bytesOf(wanted.after, wanted.afterBase64);
      expect(box.text(path)).toBe(after.toString());
      expect(box.bytes(path)).toEqual(after);
      if (wanted.says) expect(documents.flatMap(({ notes }) => notes).join(' ')).toContain(wanted.says);
    }
  });
});
