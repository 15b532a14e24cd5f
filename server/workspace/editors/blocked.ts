// Tells the person when their editor is why an edit was refused.
import { Refusal } from '../../operations/refusal.ts';
import type { Reason, RefusalData } from '../../protocol/refusals.ts';
import type { Client } from '../access.ts';
import type { Buffers } from './buffers.ts';

const remedies: Partial<Record<Reason, string>> = {
  'editor-conflict': 'Save or revert it.',
  timeout: 'A prompt or a command held it up.',
  'read-only': 'It is read-only.',
};

export function reportBlocked(buffers: Buffers, client: Client, refusal: RefusalData): void {
  if (client.readOnly) return;
  for (const { reason, path } of [refusal, ...(refusal.others ?? [])]) {
    const remedy = remedies[reason];
    const place = remedy && path !== undefined ? client.resolve({ path }) : undefined;
    if (!place || place instanceof Refusal) continue;
    for (const { editor } of buffers.of(place.real))
      if (editor.name !== client.name) editor.show(`${client.name} could not edit ${path}. ${remedy}`);
  }
}
