export interface ConnectOptions {
  /** The workspace. By default, the nearest folder with `.git` at or above `cwd`, else `cwd`. */
  root?: string;
  cwd?: string;
  /** The author of this client's edits, in the history and the change feed. */
  name?: string;
  /** `false` runs the same server inside this process. */
  daemon?: boolean;
  /** Is told once what is lost where a sandbox denies the daemon or the state folder. By default, standard error is. */
  onWarning?(text: string): void;
  readOnly?: boolean;
  /** Folders outside the root that this client may use too. */
  allow?: string[];
  /** Globs that it may neither read nor write. */
  deny?: string[];
}
