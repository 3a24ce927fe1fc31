import { sameJson } from '../../../scoring/diff/same-json.js';
import { resultValue } from '../../mcp/tool-call/index.js';
import { NetError } from '../../net/index.js';
import { saysNotFound } from '../deployment/refusal.js';
import type { ExpectedEvent } from '../file/schema.js';
import { attributedTo, type Problem } from '../outcomes.js';
import { shown } from '../values/matching.js';
import { fill, fillText } from '../values/placeholders.js';
import { argumentsOf } from './call.js';
import { search } from './content.js';
import { type ContractContext, type Frame, missingValue, replyProblem, scopeOf, within } from './context.js';
import { mayResolveLater, poll } from './poll.js';

const DEFAULT_BUDGET_MS = 5000;

interface Reading {
  readonly value?: unknown;
  /** The source is not there yet, which is no fault before the call. */
  readonly isAbsent?: boolean;
  readonly problems: readonly Problem[];
}

/**
 * Reads an event's source before the call, so that an old event is not taken for the new one. The function
 * that it gives waits for the event, once the call has been made.
 */
export async function watchFor(
  event: ExpectedEvent,
  context: ContractContext,
  before: Frame,
): Promise<(after: Frame) => Promise<Problem[]>> {
  // A source that is named by the call's result, or is not there yet, has no earlier events.
  const earlier = event.allowEarlier
    ? undefined
    : await read(event, context, within(before, event)).catch(unread);
  const place = `event in ${event.tool ?? 'its URL'}`;
  return async (after) => {
    const readProblem = earlier?.isAbsent ? undefined : earlier?.problems[0];
    const problems = readProblem
      ? [
          {
            outcome: mayResolveLater(readProblem) ? 'inconclusive' : readProblem.outcome,
            message: `it could not be read before the call: ${readProblem.message}`,
          } as const,
        ]
      : await waitFor(event, earlier?.value, context, within(after, event)).catch(missingValue);
    return attributedTo('event_missing', place, problems);
  };
}

function unread(error: unknown): Reading {
  return { problems: missingValue(error), isAbsent: true };
}

async function waitFor(event: ExpectedEvent, earlier: unknown, context: ContractContext, frame: Frame) {
  const { within: budgetMs = DEFAULT_BUDGET_MS, every: everyMs } = event;
  const pattern = fill(event.match, scopeOf(context, frame));
  const matchesOf = (value: unknown) => [search(value, event.in, pattern)].filter(Array.isArray).flat();
  const old = matchesOf(earlier);
  const missing: Problem = {
    outcome: 'event_missing',
    message: `nothing ${old.length > 0 ? 'new ' : ''}matched ${shown(pattern)} within ${budgetMs} ms`,
  };
  const attempt = async (timeout: number): Promise<Reading> => {
    const reading = await read(event, context, { ...frame, timeout });
    if (reading.problems.length > 0) return reading;
    const now = matchesOf(reading.value);
    const hasNew = now.length > old.length || now.some((item) => !old.some((seen) => sameJson(seen, item)));
    return { problems: hasNew ? [] : [missing] };
  };
  return (await poll(attempt, { budgetMs, everyMs, timeoutMs: frame.timeout, signal: context.signal }))
    .problems;
}

async function read(event: ExpectedEvent, context: ContractContext, frame: Frame): Promise<Reading> {
  const { tool = '', url } = event;
  if (url !== undefined)
    return fetchEvents(fillText(url, scopeOf(context, frame), encodeURIComponent), event, context, frame);
  const reply = await context.deployment.call(
    tool,
    argumentsOf(event, context, frame),
    frame.tier,
    frame.timeout,
  );
  if (reply.kind === 'success' && !reply.error) return { value: reply.value, problems: [] };
  const isAbsent = reply.kind !== 'none' && reply.error !== undefined && saysNotFound(reply.error);
  return { problems: [replyProblem(reply, frame.tier)], isAbsent };
}

async function fetchEvents(
  url: string,
  event: ExpectedEvent,
  { deployment }: ContractContext,
  frame: Frame,
): Promise<Reading> {
  const { headers } = event;
  // Each credential goes only to the origin that it was given for.
  const credentials = headers ? { origin: url, headers } : deployment.credentialsOf(frame.tier);
  try {
    const response = await deployment.http.request(url, { credentials, timeoutMs: frame.timeout });
    const text = await response.text();
    if (response.status < 300) return { value: eventsIn(text), problems: [] };
    return {
      problems: [{ outcome: 'unexpected_error', message: `HTTP ${response.status}: ${shown(text)}` }],
      isAbsent: response.status === 404,
    };
  } catch (error) {
    if (!(error instanceof NetError)) throw error;
    return { problems: [{ outcome: 'no_answer', message: error.failure.detail }] };
  }
}

/** JSON, JSON lines or text, read as a tool's text items are. */
function eventsIn(body: string): unknown {
  const asResult = (texts: string[]) => resultValue({ content: texts.map((text) => ({ text })) });
  const whole = asResult([body]);
  return typeof whole === 'string'
    ? asResult(body.split(/\r?\n/).filter((line) => line.trim() !== ''))
    : whole;
}
