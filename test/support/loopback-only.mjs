// Refuses every connection and name look-up that is not for this machine. Child processes load it too.
import dns from 'node:dns';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';

const INSTALLED = Symbol.for('mcp-assay.loopback-only');

const isLoopback = (host) =>
  host === 'localhost' || host === '::1' || (/^(::ffff:)?127\./.test(host) && net.isIP(host) !== 0);

const refusal = (host) =>
  Object.assign(new Error(`tests may only reach loopback, not ${host}`), { code: 'ETESTLOOPBACK' });

/** Wraps a resolver so that the address really dialled is the one checked. */
const checked = (lookup) => (host, options, done) =>
  lookup(host, options, (error, found, family) => {
    const addresses = error ? [] : [found].flat().map((entry) => entry.address ?? entry);
    const outside = addresses.find((address) => !isLoopback(address));
    return outside ? done(refusal(outside)) : done(error, found, family);
  });

if (!globalThis[INSTALLED]) {
  globalThis[INSTALLED] = true;

  const { lookup } = dns;
  const mayResolve = (host) => !host || isLoopback(host) || net.isIP(host) !== 0;
  dns.lookup = (host, ...rest) =>
    mayResolve(host) ? lookup(host, ...rest) : process.nextTick(rest.at(-1), refusal(host));
  const lookupLater = dns.promises.lookup;
  dns.promises.lookup = (host, ...rest) =>
    mayResolve(host) ? lookupLater(host, ...rest) : Promise.reject(refusal(host));
  syncBuiltinESMExports();

  const { connect } = net.Socket.prototype;
  net.Socket.prototype.connect = function (...args) {
    const [first, second] = Array.isArray(args[0]) ? args[0] : args;
    const options =
      typeof first === 'object' ? first : { host: typeof second === 'string' ? second : undefined };
    const host = options.host ?? 'localhost';
    if (!options.path && net.isIP(host) !== 0 && !isLoopback(host)) {
      process.nextTick(() => this.destroy(refusal(host)));
      this.connecting = true;
      return this;
    }
    if (options.lookup) options.lookup = checked(options.lookup);
    return connect.apply(this, args);
  };
}
