import { isObject, type JsonObject } from '../../../json/values.js';
import type { JsonPath } from '../../common/files/line-finder.js';
import { withoutReferences } from '../launch/launch.js';
import { secretsInArgument, secretsInUrl, secretsInValue, USERINFO } from '../launch/literal-secrets.js';
import type { Client } from './client-places.js';
import { withBraces } from './entry-launch.js';

const URL_KEYS = ['url', 'serverUrl', 'httpUrl'];
const VALUE_KEYS = ['headers', 'http_headers', 'env', 'auth', 'oauth'];
/** A user name this long, with no password, is a token. */
const TOKEN_LENGTH = 20;
const MIN_LENGTH = 6;

const NOT_A_CREDENTIAL = [
  /^(?:true|false|enabled|disabled|required|optional|default|oauth2?|none|null|\d{1,7})$/i,
  // Paths, addresses, and references that something else fills in.
  /^(?:[~.]{0,2}[\\/][\w.@ -]+(?:[\\/][\w.@ -]+)*$|[A-Za-z]:[\\/]|\w+:\/\/|\$[A-Z_][A-Z\d_]*$|%\w+%$|\$?\{\{.*\}\}$)|\.(?:json|pem|key)$/,
  // What a manual prints in a credential's place.
  /^<.*>$|(?:^|[-_ ])your[-_ ]|[-_ ]here$|^(?:change|replace)[-_ ]?me$|^placeholder$|[x*.]{5}$|\.{3}$/i,
];
/** Names that mention a credential and hold a setting, or a public id. */
const NAME_OF_SETTING =
  /(?:url|uri|endpoint|host|domain|id|name|user|method|provider|region|scopes?|header)$/i;

/** The places in a config entry that hold a credential in plain text. It works on entries of any shape. */
export function plainCredentials(entry: unknown, client: Client | undefined): JsonPath[] {
  if (!isObject(entry)) return [];
  const places: JsonPath[] = [];
  const look = (path: JsonPath, value: unknown, secretsIn: (text: string) => string[]) => {
    if (typeof value !== 'string') return;
    const text = withBraces(value, client);
    if (hasPassword(text) || secretsIn(text).some(isCredential)) places.push(path);
  };

  for (const key of URL_KEYS) look([key], entry[key], secretsInUrl);
  for (const key of VALUE_KEYS) {
    for (const [name, value] of Object.entries(objectAt(entry, key))) {
      look([key, name], value, (text) => (NAME_OF_SETTING.test(name) ? [] : secretsInValue(name, text)));
    }
  }
  look(['bearer_token'], entry.bearer_token, (text) => secretsInValue('token', text));
  look(['command'], entry.command, (text) => (/\s/.test(text) ? secretsInArgument(text) : []));
  const args: unknown[] = Array.isArray(entry.args) ? entry.args : [];
  for (const [index, argument] of args.entries()) {
    const previous = String(args[index - 1] ?? '');
    look(['args', index], argument, (text) =>
      NAME_OF_SETTING.test(previous) && previous.startsWith('-') && !/[:=]/.test(text)
        ? []
        : secretsInArgument(text, previous),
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

function isCredential(secret: string): boolean {
  return secret.length >= MIN_LENGTH && !NOT_A_CREDENTIAL.some((pattern) => pattern.test(secret));
}
