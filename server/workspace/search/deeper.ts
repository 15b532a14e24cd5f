// To grep, `*.ts` means files at any depth. Here it stays in one folder, so an answer says what lies deeper.
import { Refusal } from '../../operations/refusal.ts';
import { field, say, type Message } from '../../protocol/message.ts';
import { counted } from '../../text/plural.ts';
import type { Client } from '../access.ts';
import type { Job } from '../jobs.ts';
import { filesOfGlob } from './globs.ts';
import { listFiles, type SearchParts } from './scan.ts';

export async function noteDeeper(
  parts: SearchParts,
  client: Client,
  glob: string | readonly string[] | undefined,
  job: Job,
): Promise<Message[]> {
  const isOneName = typeof glob === 'string' && /^[^/\\]*\*[^/\\]*$/.test(glob) && !/^\*$|\*\*/.test(glob);
  if (!isOneName) return [];
  const deep = `**/${glob}`;
  const files = filesOfGlob(client, deep);
  if (files instanceof Refusal) return [];
  const reals = await listFiles(parts, client, files, job);
  const { length } = reals.filter((real) => client.placeOf(real).path.includes('/'));
  if (length === 0) return [];
  return [
    say`Left out: ${counted(length, 'such file')} in subfolders, which ${field('glob', deep)} reaches.`,
  ];
}
