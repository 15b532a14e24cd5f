// Other projects' test suites. They are kept outside the repository, so a clone may lack them.
import { existsSync } from 'node:fs';

/** Whether a suite is there. If not, this says so, since a skipped test is easily taken for one that passed. */
export function hasPublicSuite(path: string): boolean {
  const found = existsSync(path);
  if (!found)
    process.stderr.write(`Skipped: the tests that read the public suite ${path}, which is missing.\n`);
  return found;
}
