// Texts so long that a quote is looked for in steps. It must be found wherever a step ends.
import { expect, test } from 'vitest';
import { STEP_BYTES } from '../../../server/text/turns.ts';
import { operate } from '../../support/operate.ts';

const LINE = 'the extraordinary line is here\n';
const withLineAt = (offset) => `${'.'.repeat(offset - 1)}\n${LINE}${'filler\n'.repeat(100)}`;

test.each([1, 4, 5, 10, 16, 17, 18])(
  'a quote with other blanks is found %i before the end of a step',
  async (by) => {
    const text = withLineAt(STEP_BYTES - by);
    const edited = await operate('a.log', text, {
      oldText: 'the extraordinary line is here \n',
      newText: 'the usual line is here\n',
    });
    expect(edited.text === text.replace('extraordinary', 'usual')).toBe(true);
  },
);

test.each([1, 15, 29])('a misquoted line is offered %i before the end of a step', async (by) => {
  const from = 200_000 - by;
  const { refusal } = await operate('a.log', withLineAt(from), {
    oldText: 'the extrordinary line is here',
    newText: '',
  });
  expect(refusal.details.candidates[0]).toMatchObject({ from, to: from + LINE.length - 1 });
});
