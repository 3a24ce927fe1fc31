import { isAtLeast } from '../../scoring/diff/change.js';
import { causeWords, statusWords } from '../common/text/status-words.js';
import { visibleLine } from '../common/text/visible-text.js';
import { counted, listed } from '../common/text/wording.js';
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
        headline: `changed ${event.package ? `the tools of ${visibleLine(event.package, 200)}` : 'its tools'} (${event.level})`,
        details: event.changes
          .filter(({ level }) => isAtLeast(level, event.level))
          .map(({ tool, subject, message }) => `${tool || subject}: ${message}`),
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
