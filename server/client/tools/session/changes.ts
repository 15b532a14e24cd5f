// What others have changed since a model last looked.
import { isAbsolute, relative, sep } from 'node:path';
import { render } from '../../../protocol/message.ts';
import type { FeedChange } from '../../../protocol/results.ts';
import { joinLines, renderChange } from '../../render.ts';
import { failuresOf } from '../../wording.ts';
import type { Conversation } from './conversation.ts';

/** In characters. */
const BUDGET = 8000;
const CHECKED_FILES = 300;

export class OutsideChanges {
  private cursor: string | undefined;

  constructor(private readonly conversation: Conversation) {}

  /** Files that the model has seen are compared with what it saw. The feed, from the first call on, adds the rest. */
  async report(): Promise<string> {
    const { stet, versions } = this.conversation;
    const feed = await stet.changes({ cursor: this.cursor });
    this.cursor = feed.cursor;
    const latest = new Map(feed.changes.map((change) => [change.path, change]));
    const unseen = [...latest.values()].filter(
      (change) =>
        versions.versionOf(change.path) === undefined && !this.conversation.made(change.transaction),
    );
    const reports: string[] = [];
    let left = BUDGET;
    for (const real of versions.paths.slice(0, CHECKED_FILES)) {
      if (left < 0) break;
      const inside = relative(stet.root, real).replaceAll(sep, '/');
      const path = inside.startsWith('../') || isAbsolute(inside) ? real : inside;
      reports.push(await this.reportOn(path, latest.get(path)));
      left -= reports.at(-1)!.length;
    }
    const more = left < 0 || feed.omitted !== undefined;
    const others = unseen
      .map((change) => renderChange({ ...change, diff: undefined }))
      .filter((line) => (left -= line.length) > -BUDGET / 2);
    return (
      joinLines([
        ...reports,
        ...others,
        others.length < unseen.length && `[${unseen.length - others.length} more files changed]`,
        feed.reset && 'Changes to files that you have not read may be missing.',
        more && 'There may be more: ask again.',
      ]) || 'No changes.'
    );
  }

  /** `change` is the feed's last for the file. */
  async reportOn(path: string, change?: FeedChange): Promise<string> {
    const { stet, versions } = this.conversation;
    try {
      const { version } = await stet.read({ path, budget: 1 });
      const outsideChanges = await this.conversation.catchUp(path, version);
      return joinLines([
        outsideChanges,
        outsideChanges && change?.version === version && `Last changed by ${change.author}.`,
      ]);
    } catch (error) {
      const [failure] = failuresOf(error);
      if (!failure) throw error;
      versions.forget(path);
      return failure.reason === 'no-such-file' ? `${path} is gone.` : render(failure.message);
    }
  }
}
