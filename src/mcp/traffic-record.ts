import { isObject, type JsonObject } from '../../json/values.js';
import { type EnvelopeDeviation, TRANSPORT_DEVIATIONS, type TransportDeviation } from './deviations.js';
import { RPC_CODES } from './protocol.js';
import { excerpt } from './read-reply.js';
import type { Challenge, RequestOutcome, Traffic } from './types.js';

const MAX_SERVER_REQUESTS = 20;
const MAX_PARAMS_LENGTH = 16_384;
const MAX_LATENCIES = 100;

const METHOD_OF_CAPABILITY = new Map([
  ['sampling', 'sampling/createMessage'],
  ['elicitation', 'elicitation/create'],
  ['roots', 'roots/list'],
]);

type ServerRequest = Traffic['serverRequests'][number];

/** What was seen on one connection, in bounded memory. */
export class TrafficRecord {
  readonly latencies: number[] = [];
  challenge: Challenge | null = null;
  readonly #redact: (text: string) => string;
  readonly #deviations = new Map<string, Traffic['transportDeviations'][number]>();
  readonly #serverRequests = new Map<string, ServerRequest>();

  constructor(redact: (text: string) => string) {
    this.#redact = redact;
  }

  addDeviation(code: TransportDeviation | EnvelopeDeviation, method: string, detail: string): void {
    if (this.#deviations.has(code)) return;
    this.#deviations.set(code, { code, method, detail: excerpt(this.#redact(detail)) });
  }

  addServerRequest({ method, via, during, params }: ServerRequest): void {
    if (this.#serverRequests.size >= MAX_SERVER_REQUESTS) return;
    const text = JSON.stringify(params ?? null);
    const kept = text.length > MAX_PARAMS_LENGTH ? null : (params ?? null);
    const request = { method: excerpt(method), via, during, params: kept };
    this.#serverRequests.set(JSON.stringify(request), request);
  }

  /** Notes the time and the challenge of an ordinary request. */
  addOutcome(outcome: RequestOutcome): void {
    this.challenge ??= outcome.challenge ?? null;
    if (outcome.kind !== 'failed' && this.latencies.length < MAX_LATENCIES)
      this.latencies.push(outcome.elapsedMs);
  }

  /** Notes what a result or an error asks of the client. */
  addAsks(outcome: RequestOutcome): void {
    const during = outcome.method;
    if (
      outcome.kind === 'result' &&
      isObject(outcome.result) &&
      outcome.result.resultType === 'input_required'
    ) {
      for (const ask of inputRequestsOf(outcome.result))
        this.addServerRequest({ ...ask, via: 'input_required', during });
    } else if (outcome.kind === 'rpc_error') {
      const data = isObject(outcome.error.data) ? outcome.error.data : {};
      for (const ask of asksOfError(outcome.error.code, data))
        this.addServerRequest({ ...ask, via: 'error', during });
    }
  }

  traffic(): Traffic {
    const deviations = [...this.#deviations.values()];
    return {
      transportDeviations: deviations.filter(({ code }) => code in TRANSPORT_DEVIATIONS),
      envelopeDeviations: deviations.filter(({ code }) => !(code in TRANSPORT_DEVIATIONS)),
      serverRequests: [...this.#serverRequests.values()],
    };
  }
}

type Ask = Pick<ServerRequest, 'method' | 'params'>;

function inputRequestsOf({ inputRequests }: JsonObject): Ask[] {
  const asks = Object.values(isObject(inputRequests) ? inputRequests : {}).filter(isObject);
  if (asks.length === 0) return [{ method: '', params: null }];
  return asks.map(({ method, params }) => ({ method: typeof method === 'string' ? method : '', params }));
}

function asksOfError(code: number | undefined, { elicitations, requiredCapabilities }: JsonObject): Ask[] {
  if (code === RPC_CODES.urlElicitationRequired) {
    const asks: unknown[] = Array.isArray(elicitations) && elicitations.length > 0 ? elicitations : [null];
    return asks.map((params) => ({ method: 'elicitation/create', params }));
  }
  if (code !== RPC_CODES.missingClientCapability || !isObject(requiredCapabilities)) return [];
  return Object.entries(requiredCapabilities).map(([name, params]) => ({
    method: METHOD_OF_CAPABILITY.get(name) ?? name,
    params,
  }));
}
