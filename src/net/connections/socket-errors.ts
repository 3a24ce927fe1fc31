import type { FailureCause } from '../../../scoring/observation/probe-result.js';
import { codeOf, messageOf } from '../../common/errors.js';
import { failed, NetError } from '../net-error.js';

type Meaning = readonly [cause: FailureCause, words: string];

const MEANINGS: Readonly<Record<string, Meaning>> = {
  ENOTFOUND: ['dns', 'the name was not found'],
  ENODATA: ['dns', 'the name has no address'],
  // Their own broken name servers give this too. A run detects our outage by how many servers fail.
  EAI_AGAIN: ['dns', 'the name could not be looked up'],
  ECONNREFUSED: ['refused', 'connection refused'],
  EHOSTUNREACH: ['refused', 'no route to the host'],
  EHOSTDOWN: ['refused', 'the host is down'],
  ETIMEDOUT: ['timeout', 'the connection timed out'],
  ECONNRESET: ['reset', 'the connection was reset'],
  EPIPE: ['reset', 'the connection was closed'],
  UND_ERR_SOCKET: ['reset', 'the connection was closed before the answer was complete'],
  UND_ERR_RES_CONTENT_LENGTH_MISMATCH: ['reset', 'the body is shorter than its Content-Length'],
  UND_ERR_HEADERS_OVERFLOW: ['too_large', 'the headers are too large'],
  EMFILE: ['local_network', 'this process has too many open files'],
  ENFILE: ['local_network', 'this machine has too many open files'],
  ENOBUFS: ['local_network', 'this machine is out of socket buffers'],
  ENOMEM: ['local_network', 'this machine is out of memory'],
  EAI_MEMORY: ['local_network', 'this machine is out of memory'],
  EADDRNOTAVAIL: ['local_network', 'this machine has no free port or address'],
  EADDRINUSE: ['local_network', 'this machine has no free port'],
  EAFNOSUPPORT: ['local_network', 'this machine lacks the address family'],
  ENETUNREACH: ['local_network', 'this machine has no route to the network'],
  ENETDOWN: ['local_network', "this machine's network is down"],
  EACCES: ['local_network', 'this machine forbids the connection'],
  EPERM: ['local_network', 'this machine forbids the connection'],
};

/** Turns a system or undici error into a probe's failure. An unknown error gets the cause `fallback`. */
export function socketError(error: unknown, host: string, fallback: FailureCause): NetError {
  if (error instanceof NetError) return error;
  if (error instanceof AggregateError && error.errors.length > 0) {
    // There is one error for each address. Our lack of IPv6 does not excuse a refusal over IPv4.
    const each = error.errors.map((inner) => socketError(inner, host, fallback));
    return each.find(({ failure }) => failure.fault === 'theirs') ?? socketError(each[0], host, fallback);
  }
  const [cause, words] = meaningOf(error, fallback);
  return new NetError(failed(cause, `${host}: ${words}`), { cause: error });
}

function meaningOf(error: unknown, fallback: FailureCause): Meaning {
  const code = codeOf(error) ?? '';
  const known = MEANINGS[code];
  if (known) return known;
  if (code === 'UND_ERR_INVALID_ARG' || code === 'UND_ERR_NOT_SUPPORTED')
    return ['internal', messageOf(error)];
  if (code.startsWith('ERR_SSL_')) return ['tls', code.slice(8).toLowerCase().replaceAll('_', ' ')];
  if (error instanceof Error && error.name === 'HTTPParserError') {
    return /EOF/.test(error.message)
      ? ['reset', 'the answer broke off']
      : ['not_mcp', 'the answer is not HTTP'];
  }
  return [fallback, messageOf(error)];
}
