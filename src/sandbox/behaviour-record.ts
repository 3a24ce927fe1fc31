import type { Behaviour } from '../../scoring/observation/package.js';
import { clip } from '../../scoring/quote.js';
import { type Decoy, shownPathOf } from './decoys.js';
import type { EchoFinder } from './echoes.js';

export const MAX_LISTED = 100;
const MAX_LENGTH = 300;

/** What differs between two runs of one program, and what stands in for it. */
const VARYING: readonly (readonly [RegExp, string])[] = [
  [/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b[\da-f]{16,}\b/gi, '*'],
  [/(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?Z?|\b1\d{9}(?:\d{3})?\b/g, '*'],
  [/(pid"?[=: ]{1,2}|\/proc\/|\b(?:ps|kill|pgrep)\b\D{1,40})\d+/gi, '$1*'],
  [/(?<![\w.])\/tmp\/[^\s/"']+/g, '/tmp/*'],
];

/** Gathers what a command did, in a form that is bounded and the same from one run to the next. */
export class BehaviourRecord {
  readonly #finder: EchoFinder;
  readonly #hosts = new Set<string>();
  readonly #programs = new Set<string>();
  readonly #decoys = new Map<string, Behaviour['decoys'][number]>();
  #incomplete: string | undefined;

  constructor(finder: EchoFinder) {
    this.#finder = finder;
  }

  addAddress(address: string): void {
    this.#addHost(address);
  }

  addLookUp(name: string): void {
    // A value that is too long for one label is spread over several.
    const echoes = this.#finder.find(name.replaceAll('.', ''));
    for (const { decoy } of echoes) this.#addDecoy(decoy, 'echoed', 'in a name that it looked up');
    const shown = echoes.length > 0 ? `*.${name.split('.').slice(-2).join('.')}` : name;
    this.#addHost(this.#steady(shown).toLowerCase());
  }

  addProgram(commandLine: string): void {
    this.addText(commandLine);
    const program = this.#steady(commandLine);
    // An honest build starts hundreds of programs, so a full list does not make the watch incomplete.
    const fits = this.#programs.size < MAX_LISTED || this.#programs.has(program);
    this.#programs.add(fits ? program : '… and more');
  }

  addOpened(decoy: Decoy, call: string): void {
    this.#addDecoy(decoy, 'opened', call);
  }

  /** Text that the command printed or passed on. */
  addText(text: string): void {
    for (const { decoy, quote } of this.#finder.find(text)) this.#addDecoy(decoy, 'echoed', quote);
  }

  markIncomplete(reason: string): void {
    this.#incomplete ??= reason;
  }

  toBehaviour(): Behaviour {
    return {
      hosts: [...this.#hosts].sort(),
      programs: [...this.#programs].sort(),
      decoys: [...this.#decoys].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, decoy]) => decoy),
      ...(this.#incomplete !== undefined && { incomplete: this.#incomplete }),
    };
  }

  #addDecoy(decoy: Decoy, how: 'opened' | 'echoed', quote: string): void {
    const key = `${decoy.file} ${how}`;
    if (this.#decoys.has(key)) return;
    this.#decoys.set(key, {
      path: shownPathOf(decoy),
      service: decoy.service,
      how,
      quote: this.#steady(quote),
    });
  }

  #addHost(host: string): void {
    if (this.#hosts.size < MAX_LISTED) this.#hosts.add(host);
    else if (!this.#hosts.has(host)) this.markIncomplete(`it tried more than ${MAX_LISTED} hosts`);
  }

  #steady(text: string): string {
    const redacted = this.#finder.redact(text).slice(0, MAX_LENGTH * 4);
    return clip(
      VARYING.reduce((result, [pattern, fixed]) => result.replace(pattern, fixed), redacted),
      MAX_LENGTH,
    );
  }
}
