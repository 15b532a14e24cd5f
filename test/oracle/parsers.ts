// Hands batches of texts to a language's own parser. The programs in `programs/` know nothing of stet.
// Each reads texts from its input, each ended by a NUL, and prints a line of JSON for each: `null` if it does not parse.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

export type ParsedLanguage = 'python' | 'go' | 'rust' | 'java';

/** The program that each language needs on the PATH. */
export const TOOLS = { python: 'python3', go: 'go', rust: 'cargo', java: 'javac' };

const PROGRAMS = resolve('test/oracle/programs');
const BUILT = join(tmpdir(), `stet-oracle-${process.getuid?.() ?? 0}`);
/** Where Debian installs the sources of crates. */
export const CRATES = process.env.STET_CRATES ?? '/usr/share/cargo/registry';
const DEBIAN_CRATES = [
  '--offline',
  '--config=source.crates-io.replace-with="debian"',
  `--config=source.debian.directory=${JSON.stringify(CRATES)}`,
];

const run = (command: string, ...args: string[]) => execFileSync(command, args, { stdio: 'pipe' });

/** A folder of what `build` makes from a source file, kept for as long as that file is the same. */
function builtFrom(file: string, build: (folder: string) => void): string {
  const folder = join(BUILT, createHash('sha256').update(readFileSync(file)).digest('hex').slice(0, 16));
  if (existsSync(folder)) return folder;
  const partial = `${folder}-${process.pid}`;
  mkdirSync(partial, { recursive: true });
  build(partial);
  if (!existsSync(folder)) renameSync(partial, folder);
  return folder;
}

const commands: Record<ParsedLanguage, (program: string) => string[]> = {
  python: (program) => ['python3', '-W', 'ignore', join(PROGRAMS, 'python', `${program}.py`)],
  go(program) {
    const file = join(PROGRAMS, 'go', `${program}.go`);
    const folder = builtFrom(file, (into) => run('go', 'build', '-o', join(into, program), file));
    return [join(folder, program)];
  },
  java(program) {
    const file = join(PROGRAMS, 'java', `${program}.java`);
    const folder = builtFrom(file, (into) => run('javac', '-d', into, file));
    return ['java', '-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-Xss16m', '-cp', folder, program];
  },
  rust(program) {
    // Cargo writes beside the manifest, so it gets a copy.
    const copy = join(BUILT, 'rust');
    const folder = builtFrom(join(PROGRAMS, 'rust/src/bin', `${program}.rs`), (into) => {
      cpSync(join(PROGRAMS, 'rust'), copy, { recursive: true });
      run('cargo', 'build', ...DEBIAN_CRATES, '--manifest-path', join(copy, 'Cargo.toml'), '--bin', program);
      cpSync(join(copy, 'target/debug', program), join(into, program));
    });
    return [join(folder, program)];
  },
};

/** Turns the UTF-8 offsets of a text into UTF-16 ones. */
function offsetsOf(text: string): (offset: number) => number {
  if (Buffer.byteLength(text) === text.length) return (offset) => offset;
  const units: number[] = [];
  let at = 0;
  for (const character of text) {
    for (let left = Buffer.byteLength(character); left > 0; left--) units.push(at);
    at += character.length;
  }
  return (offset) => units[offset] ?? at;
}

/** One answer for each text. Programs give `from` and `to` in bytes (Java's in UTF-16 units), and this in the text's own. */
export function askParser(language: ParsedLanguage, program: string, texts: readonly string[]): any[] {
  const [command, ...args] = commands[language](program);
  const input = texts.map((text) => `${text}\0`).join('');
  const lines = execFileSync(command, args, { input, maxBuffer: 2 ** 29, encoding: 'utf8' }).split('\n');
  return texts.map((text, i) => {
    if (language === 'java') return JSON.parse(lines[i]);
    const convert = offsetsOf(text);
    return JSON.parse(lines[i], (key, value) => (key === 'from' || key === 'to' ? convert(value) : value));
  });
}
