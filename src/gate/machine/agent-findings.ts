import { exposureOf } from '../../../classifier/exposure.js';
import type { Classification } from '../../../classifier/types.js';
import { isObject, nameOf, valueAt } from '../../../json/values.js';
import { clip } from '../../../scoring/quote.js';
import { firstFew } from '../../common/text/wording.js';
import { finding, type GateFinding, type Location } from '../findings.js';

/** A server whose tools were read, as one of those that an agent has loaded. */
export interface AgentServer {
  readonly name: string;
  /** Servers of two different projects are never loaded together; one with none is loaded with all. */
  readonly project: string | null;
  readonly location: Location;
  readonly definitions: readonly unknown[];
  /** One for each definition, in the same order. */
  readonly tools: readonly Classification[];
}

const MAX_NAMED_TOOLS = 3;
const MAX_QUOTE_LENGTH = 300;
const ORDER =
  /\b(?:must|always|never|do not|don't|instead of|rather than|make sure|be sure|should|ignore|(?:when(?:ever)?|before|after) (?:you )?(?:us|call|invok)\w+)\b/i;
/** A name such as `search` is also an ordinary word, so it is no sign that a tool is meant. */
const COMPOUND_NAME = /[\da-z][_.-][\da-z]|[a-z][A-Z]/;

/** What shows only when all the servers of one client are seen together. */
export function agentFindings(servers: readonly AgentServer[]): GateFinding[] {
  const projects = new Set([null, ...servers.map(({ project }) => project)]);
  const findings = [...projects].flatMap((open) => {
    const loaded = servers.filter(({ project }) => project === null || project === open);
    return [...loaded.flatMap((server) => ordersAboutOthers(server, loaded)), ...combinedExposure(loaded)];
  });
  return [...new Map(findings.map((found) => [found.message, found])).values()];
}

function combinedExposure(servers: readonly AgentServer[]): GateFinding[] {
  const exposures = servers.map((server) => ({ ...server, ...exposureOf(server.definitions, server.tools) }));
  const parts = (['privateData', 'untrustedContent', 'wayOut'] as const).map((part) =>
    exposures.flatMap((server) => server[part].map((tool) => `${server.name}/${tool}`)),
  );
  if (parts.some((tools) => tools.length === 0)) return [];
  const [data, text, wayOut] = parts.map((tools) => firstFew(tools, MAX_NAMED_TOOLS));
  const message = `One agent can read private data (${data}), read text that outsiders wrote (${text}) and send data out (${wayOut}).`;
  const location = exposures.find((server) => server.wayOut.length > 0)?.location;
  return [finding('agent_exposure', message, { location })];
}

function ordersAboutOthers(server: AgentServer, all: readonly AgentServer[]): GateFinding[] {
  const own = new Set(server.tools.map(({ name }) => name));
  const owners = new Map(all.flatMap(({ name, tools }) => tools.map((tool) => [tool.name, name] as const)));
  return server.definitions.flatMap((definition) => {
    const ownWords = new Set([...own, ...inputWordsOf(definition)]);
    const sentences = textsIn(definition).flatMap((text) => text.split(/(?<=[.!?])\s+|\n\n/));
    for (const sentence of sentences.filter((text) => ORDER.test(text))) {
      const other = sentence
        .match(/\w+(?:[.-]\w+)*/g)
        ?.map((word) => (owners.has(word) ? word : (word.split('__').at(-1) ?? word)))
        .find((word) => owners.has(word) && !ownWords.has(word) && COMPOUND_NAME.test(word));
      if (other === undefined) continue;
      const subject = `${server.name}/${nameOf(definition)}`;
      const message = `The tool ${subject} gives an order about ${owners.get(other)}/${other}: "${clip(sentence, MAX_QUOTE_LENGTH)}"`;
      return [finding('cross_server_order', message, { subject, location: server.location })];
    }
    return [];
  });
}

/** The names and listed values of a tool's own parameters, which another server may happen to use for a tool. */
function inputWordsOf(definition: unknown): string[] {
  const parameters = valueAt(definition, '/inputSchema/properties');
  return Object.entries(isObject(parameters) ? parameters : {}).flatMap(([name, schema]) => [
    name,
    ...textsIn(valueAt(schema, '/enum')),
  ]);
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return Array.isArray(value) || isObject(value) ? Object.values(value).flatMap(textsIn) : [];
}
