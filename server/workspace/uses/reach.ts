// The files that an edit of `uses` goes through.
import { statOf } from '../../disk/files.ts';
import { Refusal } from '../../operations/refusal.ts';
import type { Step } from '../../operations/target.ts';
import type { Client } from '../access.ts';

export const EVERY_FILE = '**';

/** A step of `uses` with no file, or with a folder, as a step with a glob. Any other stays as it is. */
export function withReach(client: Client, step: Step): Step {
  if (step.uses === undefined || step.glob !== undefined) return step;
  if (step.path === undefined && step.uri === undefined) return { ...step, glob: EVERY_FILE };
  const place = client.resolve(step);
  if (place instanceof Refusal || !statOf(place.real)?.isDirectory()) return step;
  return { ...step, path: undefined, uri: undefined, glob: place.path };
}
