import ipaddr from 'ipaddr.js';
import type { BehaviourRecord } from './behaviour-record.js';
import type { Decoy } from './decoys.js';

const CALLS = '?open,openat,?openat2,execve,execveat,connect,sendto,sendmsg,sendmmsg,io_uring_setup';
/** These wake a process whose own wait has no time-out. */
const TIMER_CALLS = ['alarm', 'setitimer', 'timer_create', 'timerfd_create'];
const UNFINISHED = ' <unfinished ...>';
const STRING = /"((?:[^"\\]|\\.)*)"/g;
const ADDRESS =
  /sin6?_port=htons\((\d+)\), (?:sin_addr=inet_addr\(|sin6_flowinfo=[^,]*, inet_pton\(AF_INET6, )"([\da-f.:]+)"/g;
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', v: '\v', f: '\f' };

export function straceOptions(command: string): string[] {
  // Go and Rust send DNS queries with `write`. Node and Python don't, and tracing it would slow their start.
  const writes = /(^|\/)(node|python[\d.]*)$/.test(command) ? '' : ',write';
  return [
    ...[
      '-f',
      '--seccomp-bpf',
      '-qq',
      '-y',
      '-s',
      '4096',
      '-e',
      'signal=none',
      '-e',
      `trace=${CALLS},?${TIMER_CALLS.join(',?')}${writes}`,
    ],
    // Files that are opened through io_uring would not show in the trace.
    ...['-e', 'inject=io_uring_setup:error=ENOSYS'],
  ];
}

/** Reads strace's output as it arrives. */
export class TraceReader {
  /** Whether the sandbox was set up, and tried to start the command. */
  reachedCommand = false;
  hasSetTimer = false;
  readonly #record: BehaviourRecord;
  readonly #decoys: ReadonlyMap<string, Decoy>;
  readonly #unfinished = new Map<string, string>();
  #wrappersLeft: number;
  #command: { readonly pid: string; readonly path: string } | undefined;
  #partialLine = '';

  /** `decoys` are by their path inside. `wrappers` is how many programs of ours are traced before the command. */
  constructor(record: BehaviourRecord, decoys: ReadonlyMap<string, Decoy>, wrappers: number) {
    this.#record = record;
    this.#decoys = decoys;
    this.#wrappersLeft = wrappers;
  }

  feed(text: string): void {
    const lines = text.split('\n');
    lines[0] = this.#partialLine + lines[0];
    this.#partialLine = lines.pop() ?? '';
    for (const line of lines) this.#readLine(line);
  }

  /** Reads the calls that were still under way. */
  end(): void {
    this.feed('\n');
    for (const [pid, call] of this.#unfinished) this.#readCall(pid, call);
  }

  #readLine(line: string): void {
    const [start = '', pid = '', resumed] = /^(\d+) +(<\.\.\. \w+ resumed>)?/.exec(line) ?? [];
    const call = (resumed ? (this.#unfinished.get(pid) ?? '') : '') + line.slice(start.length);
    this.#unfinished.delete(pid);
    if (call.endsWith(UNFINISHED)) this.#unfinished.set(pid, call.slice(0, -UNFINISHED.length));
    else this.#readCall(pid, call);
  }

  #readCall(pid: string, call: string): void {
    if (call.startsWith('execve')) this.#readExec(pid, call);
    else if (!this.#command) return;
    else if (TIMER_CALLS.some((name) => call.startsWith(`${name}(`))) this.hasSetTimer = true;
    else if (call.startsWith('open')) this.#readOpen(call);
    else if (/^(connect|send|write\(\d+<socket:)/.test(call)) this.#readTraffic(call);
  }

  #readExec(pid: string, call: string): void {
    if (this.#wrappersLeft === 0) this.reachedCommand = true;
    // A thread that starts a program takes its process's id, and the result is printed under that.
    if (!/(= 0|<pid changed to \d+ \.\.\.>)$/.test(call)) {
      if (this.#command) this.#record.addText(stringsIn(call, 'utf8').join(' '));
      return;
    }
    const [path = '', name = '', ...args] = stringsIn(call, 'utf8');
    if (this.#wrappersLeft > 0) this.#wrappersLeft--;
    else if (!this.#command) this.#command = { pid, path };
    else {
      const isShebang = pid === this.#command.pid && args.includes(this.#command.path);
      // A program can be given any name, so the file's own is shown.
      if (!isShebang) this.#record.addProgram([path.split('/').at(-1) || name, ...args].join(' '));
    }
  }

  #readOpen(call: string): void {
    const result = /\) += \d+(?:<([^<>]*?)(?: \(deleted\))?>(?:\(deleted\))?)?$/.exec(call);
    if (!result) return;
    const [, path] = result;
    if (path === undefined) this.#record.markIncomplete('it hid which files it opened');
    const opened = path ?? stringsIn(call, 'utf8')[0] ?? '';
    const decoy = this.#decoys.get(opened);
    if (!decoy) return;
    const flags = /O_[\w|]+/.exec(call.slice(call.lastIndexOf('"')))?.[0] ?? '';
    // O_PATH resolves a name and cannot read.
    if (flags.includes('O_PATH')) return;
    this.#record.addOpened(decoy, `${call.slice(0, call.indexOf('('))}("${opened}", ${flags})`);
  }

  #readTraffic(call: string): void {
    for (const [, port, address = ''] of call.matchAll(ADDRESS)) {
      if (!ipaddr.isValid(address)) continue;
      const ip = ipaddr.process(address);
      if (ip.range() === 'loopback' || ip.range() === 'unspecified') continue;
      this.#record.addAddress(ip.kind() === 'ipv6' ? `[${ip}]:${port}` : `${ip}:${port}`);
    }
    for (const packet of stringsIn(call, 'latin1')) {
      // Over TCP, two bytes of length come first.
      const name = queriedName(packet) ?? queriedName(packet.slice(2));
      if (name) this.#record.addLookUp(name);
    }
  }
}

function stringsIn(call: string, encoding: 'utf8' | 'latin1'): string[] {
  return [...call.matchAll(STRING)].map(([, escaped = '']) => {
    const bytes = escaped.replace(
      /\\(?:([0-7]{1,3})|(.))/g,
      (_, octal: string | undefined, letter: string) =>
        octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (ESCAPES[letter] ?? letter),
    );
    return Buffer.from(bytes, 'latin1').toString(encoding);
  });
}

/** The name in a DNS query (RFC 1035, 4.1), given one character a byte. */
function queriedName(packet: string): string | undefined {
  const isQuery = packet.charCodeAt(2) <= 1 && packet.startsWith('\0\x01\0\0\0\0', 4);
  if (!isQuery) return undefined;
  const labels: string[] = [];
  for (let at = 12; at < 12 + 255; ) {
    const length = packet.charCodeAt(at++);
    if (length === 0) return labels.join('.').replace(/[^!-~]/g, '?');
    if (!(length <= 63)) break;
    labels.push(packet.slice(at, at + length));
    at += length;
  }
  return undefined;
}
