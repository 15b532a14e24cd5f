// Reads a document's file, unless what is loaded is still what the file holds.
import type { Stats } from 'node:fs';
import type { EditorConfigs } from '../../disk/editorconfig.ts';
import { bytesOf, holds, stampOf } from '../../disk/files.ts';
import { Refusal } from '../../operations/refusal.ts';
import { codecNamed } from '../../text/codecs.ts';
import { Content, type DecodingHints } from '../../text/content.ts';
import { makeRoom } from '../../text/large.ts';
import { limits } from '../../text/limits.ts';
import { finishInSlices, LARGE_BYTES } from '../../text/turns.ts';

/** What is known of a file from its last reading. */
export interface Known {
  readonly content?: Content;
  /** The file's metadata. While that is unchanged, it is not read again. */
  readonly stamp?: string;
  /** The settings that it is decoded under. */
  readonly settings?: string;
}

/** It has the known `content` or else new `bytes`, and neither if there is no file. */
export interface Reading extends Known {
  readonly stats?: Stats;
  readonly bytes?: Buffer;
  readonly hints?: DecodingHints;
}

export function isLarge(stats: Stats | undefined): boolean {
  return !!stats?.isFile() && stats.size >= LARGE_BYTES && stats.size <= limits.fileBytes;
}

/** `ahead` is what another thread has read, while the file may have been changing. */
export function readFileOf(
  configs: EditorConfigs,
  real: string,
  stats: Stats | undefined,
  { known = {}, settingsMs, ahead }: { known?: Known; settingsMs: number; ahead?: Buffer },
): Reading | Refusal {
  if (!stats) return {};
  if (!stats.isFile())
    return new Refusal(
      'no-such-file',
      `The path names ${stats.isDirectory() ? 'a folder' : 'a device, pipe or socket'}, not a file.`,
    );
  if (stats.size > limits.fileBytes)
    return new Refusal(
      'too-large',
      `The file has ${stats.size} bytes, and the limit is ${limits.fileBytes}.`,
    );
  const { charset, ending } = configs.settingsFor(real, settingsMs);
  const stamp = stampOf(stats);
  const settings = `${charset} ${ending}`;
  const { content } = known;
  const reusable = content && known.settings === settings;
  if (reusable && ((stamp && stamp === known.stamp) || stillHolds(real, stats, content.bytes)))
    return { content, stats, stamp, settings };
  const bytes = ahead && stillHolds(real, stats, ahead) ? ahead : bytesOf(real);
  if (!bytes) return {};
  const earlier = content?.conventions.guessed ? content.conventions.codec : undefined;
  const hints = { given: charset ? codecNamed(charset) : undefined, earlier, ending };
  return { bytes, hints, stats, stamp, settings };
}

/** Prepares for `readFileOf` in one go, if a large file has another size than its known content. */
export async function makeRoomFor(stats: Stats | undefined, known: Content | undefined): Promise<void> {
  if (isLarge(stats) && stats!.size !== known?.bytes.length) await finishInSlices(makeRoom(stats!.size));
}

/** A log that has grown need not be compared to its old end. */
function stillHolds(real: string, stats: Stats, bytes: Buffer): boolean {
  return (!isLarge(stats) || stats.size === bytes.length) && holds(real, bytes);
}

export function contentOf({ content, bytes, hints }: Reading): Content | undefined {
  return bytes ? Content.decode(bytes, hints) : content;
}

export async function contentInTurns({ content, bytes, hints }: Reading): Promise<Content | undefined> {
  return bytes ? finishInSlices(Content.decodeInSteps(bytes, hints)) : content;
}
