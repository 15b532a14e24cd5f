// What an agent is to be told with its next answer, whatever it asks.
import type { Client } from '../access.ts';

const MAX_WAITING = 200;
const MAX_LISTED = 10;

interface Notice {
  readonly author: string;
  readonly real: string;
  readonly text: string;
  /** The clients of that name that have yet to hear it. With none, it is for the next that connects. */
  readonly audience: Set<Client>;
}

export class Notices {
  private waiting: Notice[] = [];

  constructor(private readonly clients: ReadonlySet<Client>) {}

  add(author: string, real: string, text: string): void {
    const audience = new Set([...this.clients].filter(({ name }) => name === author));
    this.waiting = [...this.waiting.slice(1 - MAX_WAITING), { author, real, text, audience }];
  }

  /** What this client has yet to hear. */
  take(client: Client): string[] {
    const isOrphaned = ({ audience }: Notice): boolean =>
      ![...audience].some((each) => this.clients.has(each));
    const due = this.waiting.filter(
      (notice) =>
        notice.author === client.name &&
        client.mayRead(notice.real) &&
        (notice.audience.delete(client) || isOrphaned(notice)),
    );
    this.waiting = this.waiting.filter((notice) => !due.includes(notice) || !isOrphaned(notice));
    const texts = due.slice(0, MAX_LISTED).map(({ text }) => text);
    return due.length > MAX_LISTED ? [...texts, `${due.length - MAX_LISTED} more were reverted.`] : texts;
  }
}
