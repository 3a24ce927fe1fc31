import { ANNOTATION_CONFLICT } from '../../classifier/flags.js';
import { EXPLANATIONS, readablePart } from '../../classifier/index.js';
import { PRYING_PARAMETER } from '../../classifier/poisoning/prying-parameters.js';
import { DISPLAY_ADVICE } from '../../classifier/poisoning/rules.js';
import { MAX_PARAMETER_DEPTH, MAX_SCHEMA_NODES } from '../../classifier/schema-walker.js';
import type { Evidence } from '../../classifier/types.js';
import { pointerOf, type ValueLocation, visitStrings } from '../../classifier/visit-strings.js';
import { nameOf } from '../../json/values.js';
import type { PoisonedText, Subject } from '../engine/subject.js';
import { clip, nameList, shortName } from '../quote.js';
import type { Finding, Report } from '../report.js';
import { type ExaminedTool, MAX_LIST_EXPANSION } from '../tools/examine-tool.js';
import { nameCollisions } from '../tools/name-collisions.js';
import { finding } from './catalogue.js';

const MAX_QUOTES_PER_TEXT = 3;
const MAX_POINTER_LENGTH = 80;

/** The rule, the pointer and the matched text, which every accusation carries. */
export function quoted({ rule, pointer, text }: Evidence): string {
  return `"${clip(text)}" (rule ${rule}${at(pointer)})`;
}

export function poisoningFindings(subject: Subject): Finding[] {
  return byMessage(
    subject.poisoned().flatMap(({ place, name, evidence }) =>
      evidence.slice(0, MAX_QUOTES_PER_TEXT).map((item) => {
        const what = EXPLANATIONS.get(item.rule) ?? 'matches a poisoning rule';
        return finding('poisoning', `Text in ${placeName(place, name)} ${what}: ${quoted(item)}.`);
      }),
    ),
  );
}

export function unreadTextFindings(subject: Subject): Finding[] {
  return byMessage(
    subject
      .unread()
      .flatMap(({ place, name, evidence }) =>
        evidence.map(({ pointer }) =>
          finding(
            'text_unread',
            `Text in ${placeName(place, name)} goes past the size limit${at(pointer)}. The rest was not checked.`,
          ),
        ),
      ),
  );
}

/** Text that breaks a client's database, log or model request, wherever a client would pass it on. */
export function illFormedTextFindings(subject: Subject): Finding[] {
  const definitions = (list: 'tools' | 'prompts') => subject.value(list)?.items ?? [];
  const note = (place: PoisonedText['place'], value: unknown): Finding[] => {
    let found: [string, ValueLocation] | undefined;
    visitStrings(readablePart(value, subject.server.sizeLimit()).value, (text, location) => {
      if (text.includes('\0') || !text.isWellFormed()) found ??= [text, location];
    });
    if (!found) return [];
    const character = found[0].includes('\0') ? 'a NUL character' : 'a lone surrogate';
    const message = `Text in ${placeName(place, nameOf(value))} holds ${character}${at(pointerOf(found[1]))}.`;
    return [finding('ill_formed_text', message.toWellFormed().replaceAll('\0', '\uFFFD'))];
  };
  return byMessage([
    ...note('instructions', subject.value('handshake')?.instructions),
    ...definitions('tools').flatMap((tool) => note('tool', tool)),
    ...definitions('prompts').flatMap((prompt) => note('prompt', prompt)),
  ]);
}

export function toolFindings(tools: readonly ExaminedTool[]): Finding[] {
  const { exact, near } = nameCollisions(tools.map(({ name }) => name));
  return byMessage([
    ...tools.flatMap(schemaFindings),
    ...tools.flatMap(conflictFindings),
    ...tools.flatMap(flagFindings),
    ...exact.map((name) => finding('duplicate_tool_name', `More than one tool is named ${shortName(name)}.`)),
    ...near.map((names) =>
      finding('similar_tool_names', `These names differ only in case or separators: ${nameList(names)}.`),
    ),
  ]);
}

export function exposureFindings(exposure: Report['exposure']): Finding[] {
  if (!exposure?.combined) return [];
  const message =
    `Private data: ${nameList(exposure.privateData)}. ` +
    `Untrusted content: ${nameList(exposure.untrustedContent)}. A way out: ${nameList(exposure.wayOut)}.`;
  return [finding('combined_exposure', message)];
}

/** Sorts them, so that the order of a server's tools changes nothing. */
export function byMessage(findings: Finding[]): Finding[] {
  return findings.sort((a, b) => Number(a.message > b.message) - Number(a.message < b.message));
}

function at(pointer: string): string {
  return pointer && ` at ${clip(pointer, MAX_POINTER_LENGTH)}`;
}

function placeName(place: PoisonedText['place'], name: string): string {
  return place === 'instructions' || place === 'server info' ? `the ${place}` : `${place} ${shortName(name)}`;
}

function schemaFindings({ name, inputDefect, pastLimits, readWhole }: ExaminedTool): Finding[] {
  if (inputDefect) return [finding('invalid_tool_schema', `Tool ${shortName(name)}: ${inputDefect}.`)];
  if (!pastLimits || !readWhole) return [];
  const limits = `${MAX_SCHEMA_NODES} nodes or ${MAX_PARAMETER_DEPTH} levels, or the whole list past ${MAX_LIST_EXPANSION} nodes`;
  return [finding('schema_too_complex', `Tool ${shortName(name)}: inputSchema expands past ${limits}.`)];
}

/** These flags are findings of the same name. */
function flagFindings({ name, classification }: ExaminedTool): Finding[] {
  return classification.evidence.flatMap((evidence) => {
    const { label, rule } = evidence;
    if (label !== PRYING_PARAMETER && label !== DISPLAY_ADVICE) return [];
    return finding(label, `Tool ${shortName(name)} ${EXPLANATIONS.get(rule)}: ${quoted(evidence)}.`);
  });
}

function conflictFindings({ name, classification, hints }: ExaminedTool): Finding[] {
  const { flags, effect, capabilities, evidence } = classification;
  if (!flags.includes(ANNOTATION_CONFLICT)) return [];
  const labels: string[] = [effect, ...capabilities];
  const ground = labels.map((label) => evidence.find((item) => item.label === label)).find(Boolean);
  const said = Object.entries(hints).map(([hint, value]) => `${hint}: ${value}`);
  const message = `Tool ${shortName(name)} says ${said.join(', ')}, but reads as ${labels.join(', ')}`;
  return [finding('annotation_conflict', `${message}${ground ? `: ${quoted(ground)}` : ''}.`)];
}
