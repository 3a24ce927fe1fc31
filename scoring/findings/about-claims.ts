import { fixedByRenaming } from '../card/naming-convention.js';
import type { DriftStep } from '../drift/change-log.js';
import type { Listing } from '../observation/listing.js';
import { clip, nameList, shortName } from '../quote.js';
import type { CardComparison, Finding, Provenance } from '../report.js';
import { finding } from './catalogue.js';

const MAX_VALUE_LENGTH = 100;
const PROVENANCE_SIDES = ['listing', 'card', 'handshake'] as const;

export function cardFindings({ status, differences, namingConvention }: CardComparison): Finding[] {
  if (status !== 'error' && status !== 'warning') return [];
  const renamable = new Set(namingConvention ? fixedByRenaming(differences) : []);
  const toolsOf = (isRenamable: boolean) =>
    nameList(differences.filter((one) => renamable.has(one) === isRenamable).map(({ tool }) => tool));
  const conventions = `the card uses ${namingConvention?.card}, the server ${namingConvention?.live}`;
  const differs = `The card differs from the live list on ${nameList(differences.map(({ tool }) => tool))}.`;
  const sentences = [
    renamable.size === differences.length
      ? `One naming convention is the cause: ${conventions}. ${differs}`
      : differs,
    renamable.size > 0 &&
      renamable.size < differences.length &&
      `Renaming would fix some of it, on ${toolsOf(true)} (${conventions}), but not the rest, on ${toolsOf(false)}.`,
    status === 'error' && 'A call written from the card may fail.',
  ];
  return [finding('server_card_schema_drifted', sentences.filter(Boolean).join(' '))];
}

export function provenanceFindings({ disagreements }: Provenance): Finding[] {
  return disagreements.map((disagreement) => {
    const values = PROVENANCE_SIDES.flatMap((side) => {
      const value = disagreement[side];
      return value === undefined ? [] : `"${clip(value, MAX_VALUE_LENGTH)}" in the ${side}`;
    });
    return finding('provenance_mismatch', `The ${disagreement.field} is ${values.join(', ')}.`);
  });
}

export function listingFindings(listing: Listing | null): Finding[] {
  if (!listing) return [];
  const warnings = listing.warnings.map(({ message }) => finding('listing_warning', message));
  if (listing.status === 'active') return warnings;
  const why = listing.statusMessage ? `: "${clip(listing.statusMessage)}"` : '';
  return [finding('deprecated', `The registry marks it ${listing.status}${why}.`), ...warnings];
}

/** Newest first, and one for each tool on each day, so that one tool's changes cannot displace the others'. */
export function escalationFindings(steps: readonly DriftStep[]): Finding[] {
  return steps.toReversed().flatMap(({ after, changes }) => {
    const bySubject = new Map<string, string[]>();
    for (const { level, subject, tool, message } of changes) {
      if (level !== 'escalation') continue;
      const where = subject === 'instructions' ? 'the instructions' : `${subject} ${shortName(tool)}`;
      bySubject.set(where, [...(bySubject.get(where) ?? []), message]);
    }
    const day = after.observedAt.slice(0, 'YYYY-MM-DD'.length);
    return [...bySubject].map(([where, messages]) =>
      finding('capability_gained', `Seen on ${day}, in ${where}: ${messages.join('; ')}`),
    );
  });
}
