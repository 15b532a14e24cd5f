// `stet setup HOST`: puts stet's server, hook and plugin into a host's settings for this user, in one transaction.
import { existsSync, lstatSync, readdirSync, rmdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type { EditResult } from '../protocol/results.ts';
import { hosts, type Installation } from './hosts.ts';
import { flagsIn, launchWith, type Limits } from './launch.ts';
import { Settings } from './settings.ts';

export interface SetupRequest extends Limits {
  readonly host: string;
  readonly dryRun?: boolean;
  readonly remove?: boolean;
}

export interface SetupResult {
  /** The files that changed, or would. */
  readonly files: string[];
  readonly diff?: string;
  readonly notes: string[];
}

export const hostNames = Object.keys(hosts);

export async function setup(request: SetupRequest): Promise<SetupResult> {
  const { host, dryRun, remove } = request;
  const { title } = hosts[host]!;
  const installation = await installationFor(host, request);
  const settings = await Settings.open(installation);
  let result: EditResult | undefined;
  try {
    const edits = remove ? settings.removals() : settings.additions();
    // Forced, since a plugin's file of an earlier version is written over.
    if (edits.length > 0) result = await settings.stet.edit({ edits, sequential: true, force: true, dryRun });
  } finally {
    await settings.stet.close();
  }
  const files = result?.documents.map(({ path }) => path) ?? [];
  if (dryRun)
    return {
      files,
      diff: result?.diff ?? '',
      notes: [result ? 'Dry run: nothing was written.' : 'Nothing would change.'],
    };
  if (remove) {
    removeEmptyFolders(installation);
    return { files, notes: [result ? `stet is taken out of ${title}.` : `stet is not set up in ${title}.`] };
  }
  const notes = [
    result ? `stet is set up in ${title}, from its next start.` : `stet is set up in ${title} already.`,
    ...installation.approvals,
    `stet's own tools read and write anywhere in the workspace, outside ${title}'s sandbox and path rules. To limit them, run this again with --read-only or --deny GLOB.`,
  ];
  return { files, notes };
}

/** With no limits given, those of an earlier setup stay, so that running it again never widens stet's rights. */
export async function installationFor(host: string, limits: Limits = {}): Promise<Installation> {
  const { installation } = hosts[host]!;
  const launch = launchWith(limits);
  const settings = await Settings.open(installation(launch));
  await settings.stet.close();
  const { command, args = [] } = settings.server ?? {};
  const earlier = flagsIn([command, args].flat());
  const limited = launch.flags.length > 0 ? launch : launchWith(earlier.limits);
  return installation({ ...limited, serverFlags: earlier.others });
}

function removeEmptyFolders({ folder: top, files }: Installation): void {
  for (const path of Object.keys(files)) {
    for (let folder = dirname(path); folder !== top; folder = dirname(folder))
      if (existsSync(folder) && !lstatSync(folder).isSymbolicLink() && readdirSync(folder).length === 0)
        rmdirSync(folder);
  }
}
