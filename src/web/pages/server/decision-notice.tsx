import { decisionsByName, type RegistryDecisions } from '../../decisions-file.js';
import { Theirs } from '../parts/text.js';

/** What the operator decided of this server for the sub-registry, if anything. */
export function DecisionNotice({ name, decisions }: { name: string; decisions?: RegistryDecisions }) {
  const decision = decisionsByName(decisions).get(name);
  if (!decision) return null;
  return (
    <p class="notice">
      <strong>This site's operator has {decision.verdict} it in their registry.</strong>{' '}
      <Theirs text={decision.reason} max={1000} />
    </p>
  );
}
