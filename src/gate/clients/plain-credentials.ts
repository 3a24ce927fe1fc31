import { isObject, type JsonObject } from '../../../json/values.js';
import type { JsonPath } from '../../common/files/line-finder.js';
import {
  isLikelyCredential,
  secretsInArgumentTemplate,
  secretsInUrlTemplate,
  secretsInValueTemplate,
  USERINFO,
  withoutReferences,
} from '../../common/secrets/index.js';
import type { ClientName } from './client-places.js';
import { withBraces } from './entry-launch.js';

const URL_KEYS = ['url', 'serverUrl', 'httpUrl'];
const VALUE_KEYS = ['headers', 'http_headers', 'env', 'environment', 'auth', 'oauth'];
/** A user name this long, with no password, is a token. */
const TOKEN_LENGTH = 20;
/** Names that mention a credential and hold a setting, or a public id. */
const NAME_OF_SETTING =
  /(?:url|uri|endpoint|host|domain|id|name|user|method|provider|region|scopes?|header)$/i;

/** The places in a config entry that hold a credential in plain text. It works on entries of any shape. */
export function plainCredentials(entry: unknown, client: ClientName | undefined): JsonPath[] {
  if (!isObject(entry)) return [];
  const nested = ['command', 'transport'].flatMap((key) =>
    placesIn(objectAt(entry, key), client).map((place) => [key, ...place]),
  );
  return [...placesIn(entry, client), ...nested];
}

function placesIn(entry: JsonObject, client: ClientName | undefined): JsonPath[] {
  const places: JsonPath[] = [];
  const check = (path: JsonPath, value: unknown, secretsIn: (text: string) => string[]) => {
    if (typeof value !== 'string') return;
    const text = withBraces(value, client);
    if (hasPassword(text) || secretsIn(text).some(isLikelyCredential)) places.push(path);
  };

  for (const key of URL_KEYS) check([key], entry[key], secretsInUrlTemplate);
  for (const key of VALUE_KEYS) {
    for (const [name, value] of Object.entries(objectAt(entry, key))) {
      check([key, name], value, (text) =>
        NAME_OF_SETTING.test(name) ? [] : secretsInValueTemplate(name, text),
      );
    }
  }
  check(['bearer_token'], entry.bearer_token, (text) => secretsInValueTemplate('token', text));
  check(['command'], entry.command, (text) => (/\s/.test(text) ? secretsInArgumentTemplate(text) : []));
  const listKey = Array.isArray(entry.command) ? 'command' : 'args';
  const list = entry[listKey];
  const args: unknown[] = Array.isArray(list) ? list : [];
  for (const [index, argument] of args.entries()) {
    const previous = String(args[index - 1] ?? '');
    check([listKey, index], argument, (text) =>
      NAME_OF_SETTING.test(previous) && previous.startsWith('-') && !/[:=]/.test(text)
        ? []
        : secretsInArgumentTemplate(text, previous),
    );
  }
  return places;
}

function objectAt(entry: JsonObject, key: string): JsonObject {
  const value = entry[key];
  return isObject(value) ? value : {};
}

function hasPassword(text: string): boolean {
  return (text.match(USERINFO) ?? []).some((userinfo) => {
    const [user = '', ...password] = withoutReferences(userinfo, '').split(':');
    return password.length > 0 ? /^[^<]/.test(password.join(':')) : user.length >= TOKEN_LENGTH;
  });
}
