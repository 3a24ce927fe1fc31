import { gainOf } from '../../../../scoring/diff/gains.js';
import { HISTORY_DAYS } from '../../../../scoring/observation/history.js';
import type { Report } from '../../../../scoring/report.js';
import { spelledOut } from '../../../common/text/wording.js';
import { DAY_MS } from '../../../common/units.js';
import type { Correction, ServerEvent } from '../../../store/queries/index.js';
import { gainWords } from '../../event-words.js';
import { Name, Theirs } from '../parts/text.js';

const LINES_SHOWN = 3;
/** A tool that loses one of these labels looks riskier, so the loss is no withdrawal. */
const HARMLESS_LABELS = ['read', 'unknown'];

interface NoticeProps {
  readonly report: Report;
  /** Each newest first. */
  readonly events: readonly ServerEvent[];
  readonly corrections: readonly Correction[];
  readonly now: Date;
}

interface Withdrawn {
  readonly tool: string;
  readonly label: string;
  /** What we said of the tool, after its name. */
  readonly claim: string;
  readonly reason: string;
}

/** What we have taken back: while an override denies it, and otherwise for as long as a change would count. */
export function WithdrawalNotice(props: NoticeProps) {
  const isRecent = (at: string) => props.now.getTime() - Date.parse(at) < HISTORY_DAYS * DAY_MS;
  const all = [...withdrawnLabels(props, isRecent), ...withdrawnGains(props.events, isRecent)];
  const lines = all.filter(
    (one, index) => all.findIndex(({ tool, label }) => tool === one.tool && label === one.label) === index,
  );
  if (lines.length === 0) return null;
  return (
    <div class="notice" id="withdrawn" role="note">
      {lines.slice(0, LINES_SHOWN).map(({ tool, claim, reason }) => (
        <p>
          <strong>Withdrawn:</strong> we no longer say that <Name text={tool} max={80} /> {claim}.{' '}
          <Theirs text={reason} max={300} />
        </p>
      ))}
      <p class="small">
        {lines.length > LINES_SHOWN && `And ${lines.length - LINES_SHOWN} more. `}
        <a href="#history">See the record and our corrections</a>
      </p>
    </div>
  );
}

function withdrawnLabels(
  { report, corrections }: NoticeProps,
  isRecent: (at: string) => boolean,
): Withdrawn[] {
  const lost = corrections
    .filter(({ at }) => isRecent(at))
    .flatMap(({ labels, reason }) =>
      labels.filter(({ change }) => change === 'lost').map((label) => ({ ...label, reason })),
    );
  // A label that the tool has again was restored. When the tool is not seen, we can't tell.
  const isWithout = (name: string, label: string) => {
    const namesakes = report.tools?.filter((tool) => tool.name === name) ?? [];
    return namesakes.some(
      ({ effect, capabilities, poisoned }) =>
        ![effect, ...capabilities, poisoned && 'poisoned'].includes(label) &&
        !(label === 'write' && effect === 'destructive'),
    );
  };
  return [
    ...report.overrides.filter(({ value }) => !value),
    ...lost.filter(({ tool, label }) => isWithout(tool, label)),
  ]
    .filter(({ label }) => !HARMLESS_LABELS.includes(label))
    .map(({ tool, label, reason }) => ({ tool, label, reason, claim: `has the label ${spelledOut(label)}` }));
}

function withdrawnGains(events: readonly ServerEvent[], isRecent: (at: string) => boolean): Withdrawn[] {
  return events
    .flatMap((event) => (event.alert === 'escalation' && 'changes' in event ? event.changes : []))
    .flatMap((change) => {
      const { tool, subject, withdrawn } = change;
      if (!withdrawn || !isRecent(withdrawn.at)) return [];
      return {
        tool: tool || subject,
        label: String(gainOf(change)),
        claim: `gained ${gainWords([change])}`,
        reason: withdrawn.reason,
      };
    });
}
