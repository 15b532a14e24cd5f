import { expect, test } from 'vitest';
import { requests } from '../../server/protocol/requests.ts';
import { edit } from '../../server/protocol/targets.ts';
import { validate } from '../../server/protocol/validate.ts';
import { seeded, trialCount } from '../support/random.ts';

const values = [
  'a',
  '',
  'end',
  0,
  0.7,
  3,
  true,
  null,
  undefined,
  [],
  ['a'],
  [1, 2],
  {},
  { symbol: 'f' },
  { no: 1 },
];

test('an edit request passes just when its whole schema takes it', () => {
  const { pick, below } = seeded(1);
  const schema = requests['stet/edit'];
  const some = (shape, most) =>
    Object.fromEntries(
      Array.from({ length: below(most + 1) }, () => [
        pick([...Object.keys(shape), 'unknown', 'constructor']),
        pick(values),
      ]),
    );
  const verdicts = new Map([
    [true, 0],
    [false, 0],
  ]);
  for (let trial = 0; trial < trialCount(5000); trial++) {
    const edits = Array.from({ length: below(3) }, () => (below(10) ? some(edit.shape, 2) : pick(values)));
    const params = { edits, ...some(schema.shape, 1) };
    const passes = 'params' in validate('stet/edit', params);
    expect(passes, JSON.stringify(params)).toBe(schema.safeParse(params).success);
    verdicts.set(passes, verdicts.get(passes)! + 1);
  }
  expect(Math.min(...verdicts.values())).toBeGreaterThan(trialCount(250));
});
