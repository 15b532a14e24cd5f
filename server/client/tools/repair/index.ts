// Under a host's own edit tool: takes its edit, and gives back the exact edit in the same shape, or a refusal.
// It writes nothing. The host does that, after its own permission check.
import { resolve } from 'node:path';
import type { Params } from '../../../protocol/requests.ts';
import type { EditResult } from '../../../protocol/results.ts';
import { renderTypecheck } from '../../render-checks.ts';
import type { Stet } from '../../stet.ts';
import { failuresOf, rewordedDocuments, type Failure } from '../../wording.ts';
import { patchShape } from '../drop-in/apply-patch.ts';
import { namesOf, shapeOf } from '../drop-in/replace.ts';
import { vocabularyOf, wordRefusal, type Shape } from '../drop-in/vocabulary.ts';
import { argumentsOf, fieldsOf, objectOf, type Fields } from '../input/fields.ts';
import { exactPatch, exactReplacement } from './exact.ts';
import { changesOf, diskText, type Convention, type FileChange } from './files.ts';

export interface RepairOptions {
  /** Where the edit's relative paths start. By default, the root. */
  cwd?: string;
  /** Goes past the guards, after a refusal that was `forcible`. */
  force?: boolean;
  /** What the host's tool would damage in a file. An edit of such a file is refused. */
  damages?: readonly Convention[];
  /** How long to wait for a language server, in a workspace where a person lets those run. */
  waitMs?: number;
}

/** With neither `input` nor `refusal`, the host's edit stands as it is. */
export interface Repair {
  /** The host's arguments, changed so that they match the file exactly. */
  input?: Fields;
  /** For the model, in the words of the host's tool. */
  refusal?: string;
  forcible?: boolean;
  /** For the model, once the edit has landed: how it was matched, and the type errors that it adds. */
  notes?: string;
}

/** A host's call, as stet takes it. */
interface HostEdit {
  readonly params: Params<'stet/edit'>;
  readonly shape: Shape;
  /** The fields that make the call exact, or nothing if it is already. */
  exact(changes: readonly FileChange[]): Fields | undefined;
}

/** An edit with a longer diff stands as the host has it. */
const DIFF_TOKENS = 1_000_000;
const LISTED_ERRORS = 10;
const TYPECHECK_MS = 2000;
const PATCH_FIELDS = ['command', 'patchText', 'patch', 'input'];
/** What is wrong with the edit itself. Anything else, such as a path outside the root, is for the host to judge. */
const FAULTS = [
  'not-found',
  'ambiguous',
  'overlap',
  'already-applied',
  'syntax-error',
  'placeholder',
  'changes-meaning',
];
const DAMAGE: Record<Convention, string> = {
  'utf-16': 'is not UTF-8',
  'legacy-encoding': 'is not UTF-8',
  'mixed-endings': 'has mixed line endings',
};

/** Takes `old_string` and `new_string` in any host's spelling, or an apply_patch text. */
export async function repairEdit(stet: Stet, given: unknown, options: RepairOptions = {}): Promise<Repair> {
  const { cwd = stet.root, force, damages = [], waitMs = TYPECHECK_MS } = options;
  const input = objectOf(given);
  const edit = patchOf(argumentsOf(input), cwd) ?? replacementOf(argumentsOf(input), cwd);
  if (!edit) return {};
  let result: EditResult;
  try {
    result = await stet.edit({
      ...edit.params,
      dryRun: true,
      force,
      budget: DIFF_TOKENS,
      typecheck: 'report',
      waitMs,
    });
  } catch (error) {
    const failures = failuresOf(error);
    if (failures.length === 0) throw error;
    return refusalOf(stet, failures, edit.shape, damages);
  }
  const paths = result.documents.filter(({ version }) => version !== null).map(({ path }) => path);
  const damage = damageTo(stet, paths, damages);
  if (damage) return damage;
  const changes = changesOf(stet.root, result);
  const exact = changes && edit.exact(changes);
  const notes = notesOf(result, edit.shape);
  if (
    !exact ||
    (await isAnyUnsaved(
      stet,
      changes.flatMap(({ from, to }) => (to && from) ?? []),
    ))
  )
    return { notes };
  return { input: { ...input, ...exact }, notes };
}

function patchOf(input: Fields, cwd: string): HostEdit | undefined {
  const field = PATCH_FIELDS.find((name) => typeof input[name] === 'string' && input[name].includes('\n'));
  if (!field) return undefined;
  return {
    params: { edits: [{ patch: input[field] as string, folder: cwd }] },
    shape: patchShape,
    exact(changes) {
      const patch = exactPatch(changes, cwd);
      return patch === undefined ? undefined : { [field]: patch };
    },
  };
}

function replacementOf(input: Fields, cwd: string): HostEdit | undefined {
  const { path, oldText, newText, all, count } = fieldsOf(input);
  if (typeof path !== 'string' || typeof oldText !== 'string' || typeof newText !== 'string')
    return undefined;
  // An empty quote makes a file, and the host refuses an edit that changes nothing.
  if (path === '' || oldText === '' || oldText === newText) return undefined;
  const names = namesOf(Object.keys(input));
  const counted = typeof count === 'number' ? { all: true, count } : { all: all === true };
  return {
    params: { edits: [{ path: resolve(cwd, path), oldText, newText, ...counted }] },
    shape: shapeOf(names),
    exact([change]) {
      if (!change) return undefined;
      const pieces = change.before.split(oldText);
      if ((counted.all || pieces.length === 2) && pieces.join(newText) === change.after) return undefined;
      const exact = exactReplacement(change);
      return {
        [names.oldText]: exact.oldText,
        [names.newText]: exact.newText,
        ...(count !== undefined && { expected_replacements: 1 }),
      };
    },
  };
}

async function refusalOf(
  stet: Stet,
  failures: Failure[],
  shape: Shape,
  damages: readonly Convention[],
): Promise<Repair> {
  const faults = failures.filter(({ reason }) => FAULTS.includes(reason));
  const paths = [
    ...new Set(failures.flatMap(({ path, reason }) => (reason === 'outside-root' ? [] : (path ?? [])))),
  ];
  const damage = damageTo(stet, paths, damages);
  if (damage) return damage;
  if (faults.length === 0 || (await isAnyUnsaved(stet, paths))) return {};
  const forcible = faults.every(({ forcible, reason }) => forcible && reason !== 'already-applied');
  return { refusal: await wordRefusal(stet, faults, shape, { forcible }), forcible };
}

/** stet judged an editor's unsaved text, and the host would edit the disk's. */
async function isAnyUnsaved(stet: Stet, paths: readonly string[]): Promise<boolean> {
  for (const path of paths) {
    const onDisk = diskText(resolve(stet.root, path))?.text;
    const read = onDisk && (await stet.read({ path, budget: onDisk.length * 2 }).catch(() => undefined));
    if (read && !read.omitted && read.text.trimEnd() !== onDisk.trimEnd()) return true;
  }
  return false;
}

function damageTo(
  { root }: Stet,
  paths: readonly string[],
  damages: readonly Convention[],
): Repair | undefined {
  for (const path of paths) {
    const harmed = diskText(resolve(root, path))?.conventions.find((each) => damages.includes(each));
    if (harmed)
      return {
        refusal: `${path} ${DAMAGE[harmed]}, which this tool cannot keep. stet's "edit" tool keeps it, and takes the same change.\nNothing was written.`,
      };
  }
  return undefined;
}

/** All that the model is told beside the host's own answer. */
function notesOf(result: EditResult, shape: Shape): string | undefined {
  const notes = rewordedDocuments(result, vocabularyOf(shape)).flatMap(({ path, notes }) =>
    notes.map((note) => `${path}: ${note}`),
  );
  const { typecheck } = result;
  // A clean check, and a file that no server serves, are not worth a note at every edit.
  if (
    typecheck &&
    (typecheck.added.length > 0 || typecheck.state === 'pending' || typecheck.cause === 'failed')
  )
    notes.push(renderTypecheck(typecheck, LISTED_ERRORS));
  return notes.length > 0 ? `stet: ${notes.join('\n')}` : undefined;
}
