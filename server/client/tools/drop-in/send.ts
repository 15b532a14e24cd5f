// What the drop-in tools share: sending an edit, and taking the same call after a guard's refusal as `force`.
import { createHash } from 'node:crypto';
import type { Params } from '../../../protocol/requests.ts';
import type { EditResult } from '../../../protocol/results.ts';
import type { Edit } from '../../../protocol/targets.ts';
import { StetError } from '../../error.ts';
import { failuresOf, type Conversation } from '../session/conversation.ts';
import { withoutEchoes } from '../shorten.ts';
import { plainAnswer, reworded, wordRefusal, type Shape } from './vocabulary.ts';

const REMEMBERED_REFUSALS = 100;

/** What the guards said, if nothing but guards that may be overridden stood in the way. */
function objectionOf(error: unknown): string | undefined {
  const failures = failuresOf(error);
  const guarded = failures.every(({ forcible, reason }) => forcible && reason !== 'already-applied');
  return failures.length > 0 && guarded
    ? JSON.stringify(failures.map(({ path, problem, version }) => [path, problem, version]))
    : undefined;
}

export class DropIn {
  /** For each call that a guard refused, what the model was told. */
  private readonly objections = new Map<string, string>();
  /** The last `insert` that landed, with the version that it made. */
  lastInsertion: string | undefined;

  constructor(readonly conversation: Conversation) {}

  /** The edit that writes a whole file. It overwrites only a file that the model has seen. */
  creation(path: string, text: string, exists: boolean): Edit {
    return { path, create: text, version: exists ? this.conversation.memory.versionOf(path) : undefined };
  }

  async exists(path: string): Promise<boolean> {
    return this.conversation.stet.read({ path, budget: 1 }).then(
      () => true,
      (error: unknown) => failuresOf(error)[0]?.reason !== 'no-such-file',
    );
  }

  async edit(params: Params<'stet/edit'>, shape: Shape): Promise<string> {
    const key = createHash('sha256')
      .update(JSON.stringify(params.edits.map((edit) => ({ ...edit, version: undefined }))))
      .digest('base64');
    try {
      return plainAnswer(withoutEchoes(await this.send(params, key), params.edits), shape);
    } catch (error) {
      const objection = objectionOf(error);
      if (objection) this.objections.set(key, objection);
      if (this.objections.size > REMEMBERED_REFUSALS)
        this.objections.delete(this.objections.keys().next().value!);
      throw await this.worded(error, shape, { listed: params.edits.length > 1, forcible: !!objection });
    }
  }

  /** An error of the daemon's, in the shape's words. */
  async worded(
    error: unknown,
    shape: Shape,
    how: { listed?: boolean; forcible?: boolean } = {},
  ): Promise<unknown> {
    if (!(error instanceof StetError)) return error;
    const text = error.data
      ? await wordRefusal(this.conversation.stet, failuresOf(error), shape, how)
      : reworded(error.message.replace(/ A right call: .*/s, ''), shape);
    return new StetError(text, error.code, error.data);
  }

  /** A resend is first tried as it is, so that it is forced past nothing but what the model was told of. */
  private async send(params: Params<'stet/edit'>, key: string): Promise<EditResult> {
    const told = this.objections.get(key);
    this.objections.delete(key);
    return this.conversation.edit(params).catch((error: unknown) => {
      if (told === undefined || objectionOf(error) !== told) throw error;
      return this.conversation.edit({ ...params, force: true });
    });
  }
}
