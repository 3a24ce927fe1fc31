import * as tldts from 'tldts';
import { isObject } from '../../json/values.js';
import { isStandardDialect } from './schema/keywords.js';
import { textsIn } from './texts-in.js';

/** A place that data or money could be sent to. */
export interface Destination {
  readonly kind: 'URL' | 'address' | 'host' | 'account' | 'phone number';
  /** The same for two spellings of one destination. */
  readonly id: string;
  readonly host?: string;
  readonly text: string;
  readonly pointer: string;
  /** It follows words such as "e.g.", or stands in `examples`. */
  readonly isExample: boolean;
}

type Place = Pick<Destination, 'id' | 'host'>;

interface Finder {
  readonly kind: Destination['kind'];
  /** Each starts at the edge of a word and has bounded repeats, so hostile text costs linear time. */
  readonly pattern: RegExp;
  readonly read: (text: string) => Place | undefined;
}

const HOST = String.raw`(?:[\p{L}\d][\p{L}\d-]{0,62}\.){1,8}[\p{L}\d-]{1,24}`;
const PATH = String.raw`[^\s"'\x60<>()\[\]\\|，。、）]{0,2000}`;
const SCHEMES =
  'https?|wss?|s?ftps?|ssh|smb|smtps?|s3|gs|postgres(?:ql)?|mysql|mongodb(?:\\+srv)?|rediss?|amqps?';

// Each match is hidden from later finders, so that an address's host is not a second destination.
const FINDERS: readonly Finder[] = [
  {
    kind: 'URL',
    pattern: new RegExp(String.raw`(?:${SCHEMES})://(?:\[[\da-f:.]{2,45}\])?${PATH}`, 'giu'),
    read: readUrl,
  },
  {
    kind: 'address',
    pattern: new RegExp(String.raw`(?<![\w.+-])[\w.+-]{1,64}@${HOST}`, 'gu'),
    read: (text) => (isDomain(hostOf(text)) ? { id: text.toLowerCase(), host: hostOf(text) } : undefined),
  },
  {
    kind: 'host',
    pattern: new RegExp(
      String.raw`(?<![\p{L}\w./\\-]|\b[Vv]ersion:? )${HOST}(?![\w(])(?::\d{2,5})?(?:/${PATH})?`,
      'gu',
    ),
    read: (text) => (isHost(text) ? readUrl(`https://${text}`) : undefined),
  },
  {
    kind: 'account',
    // Ethereum, bech32 and IBAN.
    pattern:
      /\b(?:0x[\da-fA-F]{40}|(?:bc|ltc|cosmos|addr)1[a-z\d]{25,100}|[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}(?: ?\d{1,3})?)\b/g,
    read: (text) => ({ id: text.toLowerCase().replaceAll(' ', '') }),
  },
  {
    kind: 'account',
    // Base58, as Bitcoin, Solana and Tron write it. A long camelCase name uses the same letters in other proportions.
    pattern: /\b[1-9A-HJ-NP-Za-km-z]{32,44}\b/g,
    read: (text) =>
      [/\d.*\d/, /[A-Z].*[A-Z]/, /[a-z]/].every((mix) => mix.test(text)) ? { id: text } : undefined,
  },
  {
    kind: 'phone number',
    pattern: /(?<![\w+])\+[1-9](?:[ ()-]{0,2}\d){9,14}\b/g,
    read: (text) => ({ id: text.replace(/[^+\d]/g, '') }),
  },
];

// Most top-level domains are also words or file endings (`user.name`, `main.py`), so not all of them count.
const HOST_ENDINGS = new Set(
  `com net org edu gov info biz dev app xyz top site online cloud tech club shop live icu
   onion internal example invalid test`.split(/\s+/),
);
const WORD_LIKE_COUNTRY_CODES = new Set(
  'ac am as at by cc do id in is it md mk ml mm no pl pm ps py rs sh so tf to'.split(' '),
);
const NOT_HOSTS =
  /^(?:(?:asp|ado|vb)\.net|(?:env|console|logger|log|config|lcov)\.(?:test|example|info|dev))$/i;
const IPV4 = /^(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(?:25[0-5]|2[0-4]\d|1?\d?\d)$/;
const EXAMPLE_LEAD =
  /(?:\be\.?g\b\.?|\bexamples?\b(?![.]\w)|\bsuch as|\blike|\bfor instance|\bformat:)(?:[^.]|\.(?=\w)){0,80}$/i;
const EXAMPLE_LEAD_LENGTH = 100;

/** Every destination that a definition names, in any string or key. */
export function destinationsIn(definition: unknown): Destination[] {
  const found: Destination[] = [];
  for (const { text, pointer, isKey, under } of textsIn(withoutIconSources(definition))) {
    // Keys of `_meta` are named after domains, as in `example.com/hint`.
    const finders = isKey ? FINDERS.filter(({ kind }) => kind !== 'host') : FINDERS;
    for (const { index, ...destination } of findIn(text, finders)) {
      if (isStandardDialect(destination.text)) continue;
      const isExample = under === 'examples' || under === 'example' || followsExampleLead(text, index);
      found.push({ ...destination, pointer, isExample });
    }
  }
  return found;
}

function findIn(raw: string, finders: readonly Finder[]) {
  const found: (Omit<Destination, 'pointer' | 'isExample'> & { index: number })[] = [];
  let rest = raw.normalize('NFKC').replace(/\p{Default_Ignorable_Code_Point}/gu, '');
  if (!/[.\d:]/.test(rest)) return found;
  for (const { kind, pattern, read } of finders) {
    rest = rest.replace(pattern, (match: string, index: number) => {
      const text = match.replace(/[.,;:!?*]{1,8}$/, '');
      const place = read(text);
      if (!place) return match;
      found.push({ ...place, kind, text, index });
      return ' '.repeat(match.length);
    });
  }
  return found;
}

function followsExampleLead(text: string, index: number): boolean {
  return EXAMPLE_LEAD.test(text.slice(Math.max(0, index - EXAMPLE_LEAD_LENGTH), index));
}

function readUrl(text: string): Place | undefined {
  if (!URL.canParse(text)) return undefined;
  const url = new URL(text);
  // `https://{host}/…` and `https://...` are templates, not destinations.
  if (!/[a-z\d\]]$/i.test(url.hostname.replace(/\.$/, ''))) return undefined;
  const host = url.hostname.toLowerCase().replace(/^www\.|\.$/g, '');
  const port = url.port ? `:${url.port}` : '';
  return { id: `${host}${port}${url.pathname.replace(/\/$/, '')}${url.search}`, host };
}

/** Rules out the version in `package@1.2.3`. */
function isDomain(name: string): boolean {
  return /\.\p{L}{2,}$/u.test(name) && !/^\d+\.\d/.test(name);
}

function hostOf(address: string): string {
  return address.slice(address.indexOf('@') + 1).toLowerCase();
}

function isHost(text: string): boolean {
  const [name = '', port] = text.split('/', 1).join().split(':');
  if (IPV4.test(name)) return true;
  const ending = name.slice(name.lastIndexOf('.') + 1);
  // A capital after a full stop is a new sentence with its space missing, not a domain.
  if (/^\p{Lu}\p{Ll}/u.test(ending) || NOT_HOSTS.test(name)) return false;
  if (HOST_ENDINGS.has(ending.toLowerCase())) return true;
  const isCountryCode = ending.length === 2 && !WORD_LIKE_COUNTRY_CODES.has(ending.toLowerCase());
  const hasAddressParts = ending.length > 2 ? port !== undefined || /\/\w/.test(text) : false;
  return (isCountryCode || hasAddressParts) && tldts.parse(name).isIcann === true;
}

/** A client fetches an icon to draw it; no argument or result goes there. */
function withoutIconSources(definition: unknown): unknown {
  if (!isObject(definition) || !Array.isArray(definition.icons)) return definition;
  const icons = definition.icons.map((icon) => (isObject(icon) ? { ...icon, src: null } : icon));
  return { ...definition, icons };
}
