import { EXPLANATIONS } from '../../../../classifier/explanations.js';
import type { Classification, Evidence } from '../../../../classifier/types.js';
import { isObject, textOf, valueAt } from '../../../../json/values.js';
import type { Report } from '../../../../scoring/report.js';
import { type Group, groupedBy } from '../../../common/grouped-by.js';
import { ACCUSATIONS, byRisk } from '../../../common/text/report-words.js';
import { visibleLine } from '../../../common/text/visible-text.js';
import { spelledOut } from '../../../common/text/wording.js';
import { RiskTag, Tag } from '../parts/marks.js';
import type { Section } from '../parts/sections.js';
import { Name, Theirs } from '../parts/text.js';
import { excerptAround } from './excerpt.js';

const TOOLS_A_PAGE = 100;
/** A list this short has room to show all of its evidence at once. */
const FEW_TOOLS = 4;
const MAX_DESCRIPTION_LENGTH = 400;

/** `definitions` are in the order of the report's tools. */
export function toolsSection(
  report: Report,
  definitions: unknown[] | null,
  wantedPage: number,
): Section | undefined {
  const { tools, overrides } = report;
  if (!tools?.length) return undefined;
  const body = <ToolList {...{ tools, definitions, overrides }} page={wantedPage} anchor="tools" />;
  return { id: 'tools', title: 'Tools', count: tools.length, body };
}

interface ToolListProps {
  readonly tools: readonly Classification[];
  readonly definitions: unknown[] | null;
  readonly overrides: Report['overrides'];
  readonly page: number;
  /** The id of the section that holds it. */
  readonly anchor: string;
}

export function ToolList({ tools, definitions, overrides, page: wantedPage, anchor }: ToolListProps) {
  const pages = Math.ceil(tools.length / TOOLS_A_PAGE);
  const page = Math.min(pages, Math.max(1, Math.trunc(wantedPage) || 1));
  const shown = tools
    .map((tool, index) => ({ tool, definition: definitions?.[index] }))
    .sort((a, b) => byRisk(a.tool, b.tool))
    .slice((page - 1) * TOOLS_A_PAGE, page * TOOLS_A_PAGE);

  return (
    <>
      <p class="muted">
        Highest risk first. Open a tool for the words that earned each label. Risk is{' '}
        <a href="/methodology#rubric">what a tool can do</a>, and is no part of the score.
      </p>
      <div class="rows">
        {shown.map(({ tool, definition }) => (
          <Tool
            tool={tool}
            definition={definition}
            overrides={overrides.filter((override) => override.tool === tool.name)}
            open={tools.length <= FEW_TOOLS}
          />
        ))}
      </div>
      {pages > 1 && (
        <p class="pager">
          Page {page} of {pages}
          <span class="links">
            {page > 1 && <a href={`?tools=${page - 1}#${anchor}`}>Previous tools</a>}
            {page < pages && <a href={`?tools=${page + 1}#${anchor}`}>Next tools</a>}
          </span>
        </p>
      )}
    </>
  );
}

interface ToolProps {
  readonly tool: Classification;
  readonly definition: unknown;
  readonly overrides: Report['overrides'];
  readonly open: boolean;
}

function Tool({ tool, definition, overrides, open }: ToolProps) {
  const description = isObject(definition) && textOf(definition.description);
  return (
    <details class="tool" open={open || tool.evidence.some(({ label }) => ACCUSATIONS.has(label))}>
      <summary>
        <Name text={tool.name} max={128} />{' '}
        <span class="labels">
          {tool.poisoned && <Tag tone="red">poisoned</Tag>}
          {[...tool.capabilities, ...tool.flags].map((label) => (
            <Tag>{spelledOut(label)}</Tag>
          ))}
          <Tag>{tool.effect === 'unknown' ? 'effect unknown' : tool.effect}</Tag>
          <RiskTag risk={tool.risk} />
        </span>
      </summary>
      {description && (
        <p class="muted">
          <Theirs text={description} max={MAX_DESCRIPTION_LENGTH} />
        </p>
      )}
      {tool.evidence.length === 0 && <p>No rule matched its definition.</p>}
      {groupedBy(tool.evidence, ({ rule, pointer, text }) => `${rule} ${pointer} ${text}`).map((evidence) => (
        <Quote evidence={evidence} definition={definition} />
      ))}
      {overrides.map(({ label, value, reason }) => (
        <p class="notice">
          <strong>
            We corrected this to {!value && 'not '}
            {label}.
          </strong>{' '}
          <Theirs text={reason} />
        </p>
      ))}
    </details>
  );
}

/** One quote, with every label that it supports. */
function Quote({ evidence, definition }: { evidence: Group<Evidence>; definition: unknown }) {
  const [{ rule, pointer, text }] = evidence;
  const { before, match, after } = excerptAround(valueAt(definition, pointer), text);
  return (
    <div class="evidence">
      <p>
        <strong>{evidence.map(({ label }) => spelledOut(label)).join(', ')}</strong>{' '}
        {EXPLANATIONS.has(rule) && `It ${EXPLANATIONS.get(rule)}.`}
      </p>
      <blockquote dir="auto">
        {before}
        <mark>{match}</mark>
        {after}
      </blockquote>
      <p class="small muted">
        At <Name text={pointer || '/'} />, by the rule <code>{visibleLine(rule)}</code>
      </p>
    </div>
  );
}
