import { isAtLeast } from '../../scoring/diff/change.js';
import { type Gain, gainOf } from '../../scoring/diff/gains.js';
import { causeWords, statusWords } from '../common/text/status-words.js';
import { visibleLine } from '../common/text/visible-text.js';
import { counted, listed, moment, spelledOut } from '../common/text/wording.js';
import type { RecordedChange } from '../store/alerts/events.js';
import type { ServerEvent } from '../store/queries/index.js';

const MAX_DETAILS = 10;

export interface EventWords {
  /** A clause that follows the server's name. */
  readonly headline: string;
  /** A line each. They may quote the server. */
  readonly details: string[];
}

/** An event in plain words. */
export function eventWords(event: ServerEvent): EventWords {
  const { headline, details } = wordsOf(event);
  const more = details.length - MAX_DETAILS;
  const shown = details.slice(0, MAX_DETAILS).map((line) => visibleLine(line));
  return { headline, details: more > 0 ? [...shown, `And ${more} more.`] : shown };
}

const GAIN_WORDS: Readonly<Partial<Record<Gain, string>>> = {
  write: 'the effect write',
  destructive: 'the effect destructive',
  poisoned: 'text that matches a poisoning rule',
  destination: 'a new destination',
  install_script: 'an install script',
  other: 'something that we could not list',
};

/** What these changes say was gained, as the object of "gained". */
export function gainWords(changes: readonly RecordedChange[]): string {
  const gains = new Set(changes.flatMap((change) => gainOf(change) ?? []));
  return listed([...gains].map((gain) => GAIN_WORDS[gain] ?? spelledOut(gain)));
}

/** Whether some of an event's claims are withdrawn while others stand. */
export function isPartlyWithdrawn(event: ServerEvent): boolean {
  return (
    !event.withdrawn &&
    event.alert !== 'withdrawal' &&
    'changes' in event &&
    event.changes.some(({ withdrawn }) => withdrawn)
  );
}

function withdrawnPart(event: ServerEvent): string {
  if (event.withdrawn) return ', since withdrawn';
  return isPartlyWithdrawn(event) ? ', partly withdrawn' : '';
}

/** What stands comes first. A withdrawn claim is named, but its accusing quote is not repeated. */
function changeLines(changes: readonly RecordedChange[]): string[] {
  const lines = changes
    .toSorted((one, other) => Number(Boolean(one.withdrawn)) - Number(Boolean(other.withdrawn)))
    .map((change) => {
      const { tool, subject, message, withdrawn } = change;
      if (!withdrawn) return `${tool || subject}: ${message}`;
      return `Withdrawn: that ${tool || subject} gained ${gainWords([change])}. ${withdrawn.reason}`;
    });
  return [...new Set(lines)];
}

function wordsOf(event: ServerEvent): EventWords {
  switch (event.kind) {
    case 'status_changed': {
      const after = statusWords(event.after, event.reason);
      const cause =
        event.reason && event.after !== 'not_probed' ? [`Cause: ${causeWords(event.reason)}.`] : [];
      return {
        headline: `${event.remotesOnly ? 'has a remote that ' : ''}was ${statusWords(event.before).label}, now ${after.label}`,
        details: [after.meaning, ...cause],
      };
    }
    case 'tools_changed':
      return {
        headline: `changed ${event.package ? `the tools of ${visibleLine(event.package, 200)}` : 'its tools'} (${event.level}${withdrawnPart(event)})`,
        details: changeLines(event.changes.filter(({ level }) => isAtLeast(level, event.level))),
      };
    case 'alert_withdrawn':
      return {
        headline: `is no longer said to have gained ${gainWords(event.changes)}`,
        details: [
          `We have withdrawn this claim of ${moment(event.observedAt)}. ${event.reason}`,
          ...new Set(
            event.changes.map(
              (change) => `Withdrawn: that ${change.tool || change.subject} gained ${gainWords([change])}.`,
            ),
          ),
        ],
      };
    case 'alert_restored':
      return {
        headline: `is again said to have gained ${gainWords(event.changes)} (restored${withdrawnPart(event)})`,
        details: [
          `We restored this claim of ${moment(event.observedAt)}. ${event.reason}`,
          ...changeLines(event.changes),
        ],
      };
    case 'package_changed': {
      const { versionBefore, version, newHosts, newInstallScripts } = event;
      const news = [
        ...(newHosts.length > 0 ? [counted(newHosts.length, 'new host')] : []),
        ...(newInstallScripts.length > 0 ? [counted(newInstallScripts.length, 'new install script')] : []),
      ];
      return {
        headline: `has ${listed(news)} in ${visibleLine(event.package, 200)}`,
        details: [
          version === versionBefore
            ? `The version is still ${version}.`
            : `From version ${versionBefore} to ${version}.`,
          ...newInstallScripts.map((script) => `Install script: ${script}`),
          ...newHosts.map((host) => `Looked up or dialled at start-up: ${host}`),
        ],
      };
    }
    case 'declared_changed':
      return {
        headline: `changed the tools on its card (${event.level}${withdrawnPart(event)}; declared, not observed)`,
        details: changeLines(event.changes.filter(({ level }) => isAtLeast(level, event.level))),
      };
    case 'card_drifted':
      return {
        headline: 'serves tools that differ from its card',
        details: event.card.differences.map(
          ({ tool, kind, parameter }) =>
            `${tool}: ${kind.replaceAll('_', ' ')}${parameter ? ` (${parameter})` : ''}`,
        ),
      };
    case 'delisted':
      return { headline: 'is no longer listed', details: [] };
    case 'relisted':
      return { headline: 'is listed again', details: [] };
  }
}
