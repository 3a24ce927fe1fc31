// The suite's servers name no address, so they would listen on every interface.
import { Server } from 'node:net';

const { listen } = Server.prototype;
Server.prototype.listen = function (port, ...rest) {
  if (typeof port !== 'number' || typeof rest[0] === 'string') return listen.call(this, port, ...rest);
  // The suite reads the port at once, and `listen` with an address binds only later.
  this._listen2('127.0.0.1', port, 4);
  if (typeof rest.at(-1) === 'function') this.once('listening', rest.at(-1));
  return this;
};
