// What `stet` runs. It is small, so that the command itself can start from stored compiled code.
import { loadBundle } from '../install/bundle.ts';

loadBundle('cli');
