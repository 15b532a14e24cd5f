export interface Check {
  readonly name: string;
  /** What is `off` is not in use, and no fault. */
  readonly state: 'ok' | 'off' | 'broken';
  readonly text: string;
}
