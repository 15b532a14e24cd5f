// What the drop-in tools share: sending an edit, and taking the same call after a guard's refusal as `force`.
import { render } from '../../../protocol/message.ts';
import type { Params } from '../../../protocol/requests.ts';
import type { EditResult } from '../../../protocol/results.ts';
import type { Edit } from '../../../protocol/targets.ts';
import { StetError } from '../../error.ts';
import { failuresOf, rewording } from '../../wording.ts';
import type { Conversation } from '../session/conversation.ts';
import { callKey } from '../session/resends.ts';
import { plainAnswer, vocabularyOf, wordRefusal, type Shape } from './vocabulary.ts';

/** What the guards said, if nothing but guards that may be overridden stood in the way. */
function objectionOf(error: unknown): string | undefined {
  const failures = failuresOf(error);
  const guarded = failures.every(({ forcible, reason }) => forcible && reason !== 'already-applied');
  return failures.length > 0 && guarded
    ? JSON.stringify(failures.map(({ path, problem, version }) => [path, render(problem), version]))
    : undefined;
}

export class DropIn {
  constructor(readonly conversation: Conversation) {}

  /** The edit that writes a whole file. It overwrites only a file that the model has seen. */
  creation(path: string, text: string, exists: boolean): Edit {
    return { path, create: text, version: exists ? this.conversation.versions.versionOf(path) : undefined };
  }

  async exists(path: string): Promise<boolean> {
    return this.conversation.stet.read({ path, budget: 1 }).then(
      () => true,
      (error: unknown) => failuresOf(error)[0]?.reason !== 'no-such-file',
    );
  }

  async edit(params: Params<'stet/edit'>, shape: Shape): Promise<string> {
    try {
      return plainAnswer(await this.send(params), shape, params.edits);
    } catch (error) {
      const objection = objectionOf(error);
      if (objection) this.conversation.resends.objections.set(callKey(params), objection);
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
      : rewording(error, vocabularyOf(shape))(error.message);
    return new StetError(text, error.code, error.data);
  }

  /** A resend is first tried as it is, so that it is forced past nothing but what the model was told of. */
  private async send(params: Params<'stet/edit'>): Promise<EditResult> {
    const told = this.conversation.resends.objections.take(callKey(params));
    return this.conversation.edit(params).catch((error: unknown) => {
      if (told === undefined || objectionOf(error) !== told) throw error;
      return this.conversation.edit({ ...params, force: true });
    });
  }
}
