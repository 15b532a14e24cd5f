// The refusals and phrases that the Markdown targets share.
import { field, say, type FieldName, type Message } from '../../protocol/message.ts';
import { isUnparsed } from '../../syntax/markdown/blocks.ts';
import type { Source } from '../../syntax/source.ts';
import { limits } from '../../text/limits.ts';
import { clip } from '../listing.ts';
import { Refusal } from '../refusal.ts';

/** Some names for a message. */
export function quoted(names: readonly string[], most = 15): string {
  const shown = names.slice(0, most).map((name) => JSON.stringify(clip(name, 60)));
  return shown.join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}

export function invalid(problem: Message): Refusal {
  return new Refusal('invalid-params', problem);
}

export function clash(what: string): Refusal {
  return new Refusal('overlap', `Another edit of this transaction ${what}.`, {
    advice: 'Keep one of the two.',
  });
}

export const ROW_AS_TEXT = 'The row came as text, so its cells keep their order, whatever the headers.';

export function notARow(text: string, columns: number): Refusal {
  return new Refusal('syntax-error', `${JSON.stringify(clip(text))} is no row of ${columns} cells.`, {
    advice: say`Use ${field('set')} or ${field('addRow')}, which go by column name.`,
    forcible: true,
  });
}

/** Refuses a file in a format that has no headings, tables or tasks, and one that cannot be parsed. */
export function unaddressable(source: Source, name: FieldName): Refusal | undefined {
  const { format, id } = source.language;
  if (format !== 'markdown' && format !== 'text')
    return new Refusal(
      'not-found',
      say`${field(name)} addresses Markdown, and this file is ${format === 'csv' ? 'delimited text' : id}.`,
      {
        advice: say`Use ${format === 'csv' ? field('table', '') : field('symbol')} or ${field('oldText')}.`,
      },
    );
  if (!isUnparsed(source)) return undefined;
  return new Refusal(
    'timeout',
    say`The file cannot be parsed within ${limits.parseMs} ms, so ${field(name)} cannot address it.`,
    {
      advice: say`Use ${field('oldText')}.`,
    },
  );
}
