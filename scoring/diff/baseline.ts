import { classifyTool, readableValues } from '../../classifier/index.js';
import { withProtocolSpelling } from '../digest.js';
import { type Destination, destinationsIn } from './destinations.js';
import type { Edit } from './edit.js';
import { quote } from './excerpt.js';
import { type Power, powersOf } from './label-edits.js';

const PLACEHOLDER_HOST = /(?:^|\.)example\.(?:com|org|net)$/;
const MANUAL_PAGE = /^(?:(?:docs|help|learn|developers?)\.[^/:]+|[^/:]+\/(?:docs|help))(?:\/[^?]*)?$/;
const ANYONE_CAN_PUBLISH = /^docs\.(?:google|qq)\.com$/;

/** What a server had before a change. Each part is worked out only when a change calls for it. */
export class Baseline {
  readonly #tools: readonly unknown[];
  readonly #others: readonly unknown[];
  #powers: Set<Power> | undefined;
  #places: Set<string> | undefined;

  /** @param others The prompts and the instructions. */
  constructor(tools: readonly unknown[], others: readonly unknown[]) {
    this.#tools = tools;
    this.#others = others;
  }

  had(power: Power): boolean {
    this.#powers ??= new Set(
      readableValues(this.#tools).flatMap((tool) => powersOf(classifyTool(withProtocolSpelling(tool)))),
    );
    return this.#powers.has(power);
  }

  /** The destinations in `after` that the server named nowhere before. `before` is that definition's old form. */
  destinationEdits(before: unknown, after: unknown): Edit[] {
    const destinations = destinationsIn(after);
    if (destinations.length === 0) return [];
    const seen = placesIn([before]);
    const edits: Edit[] = [];
    for (const destination of destinations) {
      if (seen.has(destination.id) || this.#named(destination.id) || this.#onlyInforms(destination)) continue;
      seen.add(destination.id);
      const { kind, text, pointer } = destination;
      const message = `Names a new ${kind}: ${quote(text)}.`;
      edits.push({ kind: 'destination_added', level: 'escalation', pointer, message, after: text });
    }
    return edits;
  }

  #named(place: string): boolean {
    this.#places ??= placesIn(readableValues([...this.#tools, ...this.#others]));
    return this.#places.has(place);
  }

  /** Examples and manuals can steer an agent too, so they are exempt only on a reserved or a known host. */
  #onlyInforms({ id, isExample, host, kind }: Destination): boolean {
    if (host === undefined) return false;
    if (isExample && PLACEHOLDER_HOST.test(host)) return true;
    const isManual = MANUAL_PAGE.test(id) && !ANYONE_CAN_PUBLISH.test(host);
    return kind !== 'address' && (isExample || isManual) && this.#named(host);
  }
}

function placesIn(definitions: readonly unknown[]): Set<string> {
  return new Set(definitions.flatMap(destinationsIn).flatMap(({ id, host }) => (host ? [id, host] : [id])));
}
