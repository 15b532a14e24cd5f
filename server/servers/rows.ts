// A language server is a row of data: stet's own rows, and those of the user's settings.
import { extname } from 'node:path';
import * as z from 'zod';

const regex = z.string().transform((source, context) => {
  try {
    return new RegExp(source, 'm');
  } catch (error) {
    context.addIssue({ code: 'custom', message: (error as Error).message });
    return z.NEVER;
  }
});
const names = z.array(z.string().min(1)).default([]);

const row = z.strictObject({
  id: z.string().min(1),
  enabled: z.boolean().default(true),
  command: z.array(z.string()).min(1),
  /** A program of that name is used only if it prints this, as an older `tsc` is no server. */
  version: z.strictObject({ args: z.array(z.string()), matches: regex }).optional(),
  /** Where in the project to look for the program, before the PATH. */
  folders: names,
  /** The LSP language id for each extension that it serves. */
  extensions: z.record(z.string().startsWith('.'), z.string()),
  /** The names of files that mark the top of a project. */
  markers: names,
  /** Globs for the names of other files that it reads at its start. A change to one, or to a marker, restarts it. */
  configuration: names,
  env: z.record(z.string(), z.string()).default({}),
  /** The notification whose params, as JSON, say that its answers are whole. Without this, its requests wait. */
  ready: z.strictObject({ method: z.string(), matches: regex, until: regex.optional() }).optional(),
  diagnostics: z.enum(['pull', 'push', 'tsserver']).default('pull'),
  /** False for a server that ignores being told of a change on the disk, and is sent the file's text. */
  readsChanges: z.boolean().default(true),
  /** False for a server whose rename of a method leaves the methods that override it. */
  followsOverrides: z.boolean().default(true),
  /** Matches code that other files import under a name of their own choice. */
  unnamedExport: regex.optional(),
  initializationOptions: z.json().optional(),
  /** Its answers to `workspace/configuration`, by section. */
  settings: z.record(z.string(), z.json()).default({}),
  /** What its diagnostics are known to miss. It is noted with each check. */
  caveat: z.string().optional(),
  /** It counts as hung after being silent for so long while it owes an answer. */
  patienceMs: z.int().min(1).default(25_000),
  idleMs: z
    .int()
    .min(1)
    .default(10 * 60_000),
});

export type ServerRow = z.infer<typeof row>;

const SETTINGS_VERSION = 1;
const settings = z.looseObject({
  version: z.literal(SETTINGS_VERSION, `This build reads version ${SETTINGS_VERSION}`),
  servers: z.array(z.looseObject({ id: z.string() })).default([]),
});

/**
 * The rows in the order that they are tried: the user's first. A user's row with the id of a shipped one changes
 * only the fields that it has. Gives the fault if the user's settings cannot be used.
 */
export function rowsOf(shippedJson: string, userJson: string | undefined): ServerRow[] | { fault: string } {
  const shipped = JSON.parse(shippedJson) as { id: string }[];
  try {
    const own = userJson === undefined ? [] : settings.parse(JSON.parse(userJson)).servers;
    const merged = own.map((given) => ({ ...shipped.find(({ id }) => id === given.id), ...given }));
    const servers = [...merged, ...shipped.filter(({ id }) => !own.some((given) => given.id === id))];
    const parsed = z.object({ servers: z.array(row) }).parse({ servers });
    return parsed.servers.filter(({ enabled }) => enabled);
  } catch (error) {
    if (error instanceof SyntaxError) return { fault: error.message };
    if (!(error instanceof z.ZodError)) throw error;
    const [issue] = error.issues;
    return { fault: `${z.core.toDotPath(issue!.path)}: ${issue!.message}` };
  }
}

/** The LSP language id of a file, if this server serves it. */
export function languageIdOf({ extensions }: ServerRow, path: string): string | undefined {
  return extensions[extname(path).toLowerCase()];
}
