/** Every limit that a request can run into. `docs/guarantees.md` states them. */
export const limits = {
  fileBytes: 32 * 1024 * 1024,
  /** Matches of one target in one file. */
  matches: 100_000,
  /** Brackets, blocks or keys inside one another. */
  nesting: 500,
  /** Globs in one list, characters in one glob, and its stars in one name. */
  globs: 10_000,
  globLength: 4096,
  globStars: 10,
  regexMs: 2000,
  patternMs: 2000,
  queryMs: 2000,
  parseMs: 10_000,
  /** The longest code that gets a tree. */
  treeCharacters: 8_000_000,
  /** Steps of tree-sitter in one parse. Ordinary code takes one for each character, and a table of numbers five. */
  parseSteps: 16_000_000,
  /** Keys, items and elements in one data file. Each takes some 250 bytes. */
  dataValues: 2_000_000,
  /** All trees of code together. wasm has 2 GB, and fails badly at the end of them. */
  parserBytes: 1024 * 1024 * 1024,
} as const;
