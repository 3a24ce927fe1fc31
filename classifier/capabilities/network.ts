import type { Lexicon } from '../lexicons/terms.js';
import { type Action, does } from '../reading/actions.js';
import type { ToolInput } from '../reading/inputs.js';
import { type Match, match, withObject } from '../reading/match.js';
import type { ParsedTool } from '../reading/parsed-tool.js';
import { firstOf, type Span } from '../reading/span.js';
import type { CapabilityDefinition } from './definition.js';

const NETWORK = {
  /** Verbs that need no object to reach out. */
  roams: {
    verb: 'read',
    en: 'scrape|crawl|traceroute|curl|wget|nmap|spider, port scan',
    zh: '爬取, 抓取',
    ja: 'スクレイピング, クロール',
    ko: '크롤링, 스크래핑',
  },
  contacts: {
    verb: 'read',
    en: `fetch|navigate|visit|open|download|load|request|ping|probe|browse|read|get|retrieve|extract|scan|screenshot|capture|connect,
      go|convert|check|audit|analyze|analyse|test|render|import|ingest|call|send|make|perform|post|summarize|take|map|upload|monitor|hit`,
    zh: '访问, 获取, 打开, 下载, 请求, 读取, 连接, 提取, 导航',
    ja: '取得, アクセス, 開き, 開く, ダウンロード',
    ko: '가져, 접속, 다운로드, 추출',
    es: 'descarga|descargar|abre|visita|obtiene|extrae|navega|lee',
    pt: 'baixa|acessa|acessar|obtem|extrai',
    de: 'ladt|ruft|offnet|liest|holt',
    fr: 'telecharge|recupere|ouvre|visite|extrait|lit',
    ru: 'загружает|скачивает|открывает|получает|извлекает',
  },
  /** The caller's choice of place, as a description words it. */
  places: {
    en: `url|webpage, web page, http|https … request, remote host|server, website|web content,
      a|any|given|specified|target host|site|website|link|endpoint`,
    zh: '网页, 网址, 网站',
    ja: 'ウェブページ, ウェブサイト, webページ',
    ko: '웹페이지, 웹 페이지, 웹사이트',
    es: 'pagina|sitio web',
    de: 'webseite',
    fr: 'page|site web',
    ru: 'сайт|сайта, веб страниц*',
  },
  urlParameters: {
    en: 'url|uri|href|link|endpoint|webhook|website|relay, url|uri list|string|input',
    zh: '网址, 链接',
  },
  /** As often they name a resource of the service itself. */
  vagueParameters: { en: 'uri|endpoint|link' },
  hostParameters: {
    en: 'host|hostname, host name|ip, server address|ip, remote host|server, connection string',
  },
  /** Parameters that are contacted only when the tool probes them. */
  targetParameters: { en: `domain|target|ip|server, domain name, ip address, site` },
  probing: {
    en: `ping|traceroute|nmap|scan|probe|crawl|scrape|handshake|ssl|tls|header|reachable|reachability|uptime|ssh|certificate|robots|sitemap|homepage|lighthouse, open|tcp port, port scan, cms, detect|identify … technology, seo`,
  },
  /** In a parameter's description, they show it to take a URL. */
  urlWords: { en: `url, http|https` },
  /** Parameters that may take a URL, if their description says so. */
  sourceParameters: {
    en: 'image|source|src|input|file|audio|video|document|pdf|target|path|photo|media|location|page|feed|address|spec|repo|repository',
  },
  /** Parameters that say nothing of what they hold. */
  openParameters: {
    en: `body|args|params|input|request|target|source|payload|options|page|connection|address, task, is url`,
  },
  registers: { en: 'create|register|add|set|update|subscribe|configure', zh: '设置, 创建' },
  webhooks: { en: 'webhook' },
  addresses: { en: 'address|ip|server|target' },
  ports: { en: 'port' },
  connections: { en: `connect|webhook|webpage|website, graphql` },
  /** On one service, a URL only names a thing. */
  services: {
    en: `youtube|github|gitlab|linkedin|twitter|tweet|instagram|tiktok|figma|notion|spotify|reddit|arxiv|facebook|bilibili|douyin,
      amazon|airbnb|wikipedia|xiaohongshu|slack|wayback|confluence, pinterest, spreadsheet|medium|substack|zhihu|weibo|vimeo|twitch|trello|zillow|yelp|imdb|steam, google doc|sheet|drive|map, atlassian|jira|sentry|linear|asana|airtable|miro|canva|loom|zoom|salesforce|huggingface|pubmed|etsy|ebay|soundcloud|crunchbase|glassdoor|tripadvisor, search console, hacker news, stack overflow, app|play store`,
    zh: `抖音, 小红书, 笔记, 哔哩, b站, 微信, 飞书, 知乎`,
    ja: `スプレッドシート`,
  },
  /** A tool that looks a URL up in someone's records does not visit it. */
  lookups: {
    en: `reputation|blacklist|blocklist|backlink|phishing|threat|lookup|search|whois|report|traffic|keyword|unblock|analytics, parse url, qr|shorten|purge|dns, similar|authority|rank`,
  },
  /** A URL that is kept as text, or that others open. */
  identifiers: {
    en: 'redirect|return|success|cancel|homepage|avatar|icon|profile|resource|bookmark|filter|canonical|click|namespace|property|region|pattern|workspace|organization|tenant|logo|parent, data source',
  },
  requests: { en: 'request|http|webhook' },
  httpRequests: { en: 'http|https' },
  reaching: {
    en: `from|on|with|using|via a|an|any url, from|via|by|using url, via|over ssh, any|given|specified url|website|webpage, headless browser, or a url, browser task, browser based task`,
  },
  currentPage: { en: 'current|active|open page|tab|url|webpage, navigate|go back|forward' },
  returns: { en: 'get|retrieve|generate|make' },
  /** Verbs that keep a URL as text, unless it is one to be called. */
  keeps: {
    en: `create|add|update|set|save|edit|insert|store|log|record|send|delete|remove|list|search|shorten|encode|decode|modify, unregister|attach|link|share|submit`,
  },
  called: {
    en: 'webhook|callback|hook|image|video|audio|file|media|photo|pdf|feed|rss|download|fetch|crawl|scrape|endpoint|server|api|agent|browser|tab|page|monitor|source|document|open|navigate',
  },
  /** Of those, the ones that are also things on one service. */
  items: { en: `video|page|document|file, image` },
  /** Beside a host, they show that it is logged in to. */
  logins: { en: 'user|username|password, user name' },
  dialling: {
    en: `connect|connection|remote|database|ssh|ftp|sftp|telnet|smtp|tcp|udp|socket|latency|command, reach|alive|online, is|it down|up`,
    zh: '远程, 连接, 数据库',
  },
  /** A service's own address, which the caller may point anywhere. */
  servers: { en: 'server|instance|base|rpc|webhook url|uri' },
  /** A link that stands for an item of one service. */
  itemLinks: {
    en: `issue|post|profile|pr|playlist|channel|company|listing|story|ticket|track|album|board|meeting|thread|comment url|link,
 pull|merge request url|link, url|link or … id, id or … url|link, url|link of|to|for … issue|post|profile|playlist|ticket|board|meeting|thread|comment`,
  },
  /** In a parameter's description, they say that it is visited. */
  fetched: { en: 'to fetch|scrape|crawl|navigate|visit|download|load|extract|screenshot|capture|ingest' },
  /** What a service keeps about a site, and tells without visiting it. */
  records: { en: 'statistics|stats|analytics|setting|traffic|visitor|backlink|ranking|keyword' },
} satisfies Lexicon;

const RULES = {
  network_parameter: 'takes a URL or host to contact',
  network_action: "contacts a URL or host of the caller's choice",
};
type Rule = keyof typeof RULES;

export const network = {
  id: 'network',
  summary: 'reach addresses that the caller chooses',
  rubric: {
    means: 'contacts a URL or host that the caller chooses',
    examples: 'fetching, crawling, navigating, registering a webhook',
    notThis: 'a web search, a fixed API, a URL that is only stored',
  },
  risk: 'medium',
  impliesChange: false,
  repeatable: true,
  exposure: { privateData: 'never', untrustedContent: true, wayOut: true },
  lexicon: NETWORK,
  rules: RULES,
  find: findNetwork,
} as const satisfies CapabilityDefinition<Rule>;

/** A service named this early in a parameter's description says what the URL is of. */
const HEAD_WORDS = 7;

/** Whether the tool contacts a URL or host that the caller chooses. */
function findNetwork(tool: ParsedTool): Match<Rule> | undefined {
  const { actions } = tool;
  const parameter = firstOf(
    tool.inputs,
    (input) => input.kind === 'text' && contactedPlace(input, tool, actions),
  );
  if (parameter) return match('network_parameter', parameter);
  // With parameters to go by, none of which takes a place, the description speaks of a fixed one.
  if (tool.hasSchema && !tool.inputs.some(({ name }) => name.endsWith(NETWORK.openParameters)))
    return undefined;
  const webhook = firstOf(
    actions,
    (action) => does(action, NETWORK.registers) && withObject(action, NETWORK.webhooks, NETWORK.records),
  );
  if (webhook || isOneService(tool)) return match('network_action', webhook);
  const reaching = tool.name.find(NETWORK.reaching) ?? tool.description.statements[0]?.find(NETWORK.reaching);
  return match('network_action', firstOf(actions, reachesOut) ?? reaching);
}

/** The URL only names a thing: on one service, or in the records that the tool searches. */
function isOneService(tool: ParsedTool): boolean {
  const isLookup = tool.name.has(NETWORK.lookups) && !tool.mentions(NETWORK.probing);
  return (
    isLookup ||
    tool.name.has(NETWORK.services) ||
    tool.description.statements[0]?.has(NETWORK.services) === true
  );
}

function contactedPlace(input: ToolInput, tool: ParsedTool, actions: readonly Action[]): Span | undefined {
  const { name } = input;
  if (name.is(NETWORK.addresses) && tool.input(NETWORK.ports)) return name;
  if (name.endsWith(NETWORK.hostParameters)) return isDialled(input, tool) ? name : undefined;
  if (name.endsWith(NETWORK.targetParameters) && tool.mentions(NETWORK.probing)) return name;
  const isUrl = name.endsWith(NETWORK.urlParameters) || isUrlFor(name) || input.hasFormat('uri', 'url');
  const url = isUrl
    ? name
    : name.endsWith(NETWORK.sourceParameters) && input.description?.find(NETWORK.urlWords);
  if (!url || name.find(NETWORK.services, NETWORK.identifiers)) return undefined;
  if (tool.lead[0]?.object.has(NETWORK.httpRequests) && name.is(NETWORK.urlParameters)) return url;
  if (input.find(NETWORK.servers) && !isKept(actions)) return url;
  if (input.description?.slice(0, HEAD_WORDS).has(NETWORK.services) || input.find(NETWORK.itemLinks))
    return undefined;
  if (name.endsWith(NETWORK.vagueParameters) && !input.hasFormat('uri', 'url') && !takesAddress(input, tool))
    return undefined;
  if (
    name.has(NETWORK.called) &&
    !name.is(NETWORK.vagueParameters) &&
    !(name.has(NETWORK.items) && isOneService(tool))
  )
    return url;
  if (isOneService(tool)) return undefined;
  if (input.description?.has(NETWORK.fetched)) return url;
  if (input.description?.has(NETWORK.identifiers)) return undefined;
  // An optional URL beside other parameters mostly narrows or decorates, unless the tool speaks of URLs.
  const isIncidental = !input.required && tool.inputs.some(({ required }) => required);
  if (isIncidental && !tool.mentions(NETWORK.urlWords, NETWORK.places, NETWORK.called)) return undefined;
  if (isKept(actions))
    return input.description?.has(NETWORK.called) || tool.name.has(NETWORK.called) ? url : undefined;
  return input.nested && !input.required && !input.description?.has(NETWORK.called) ? undefined : url;
}

/** `url_upload`, `url_to_fetch`. */
function isUrlFor(name: Span): boolean {
  return name.hasAt(NETWORK.urlWords, name.from) && name.endsWith(NETWORK.contacts);
}

/** A monitor or a name service takes a host too, and only looks it up. */
function isDialled(input: ToolInput, tool: ParsedTool): boolean {
  if (tool.input(NETWORK.ports)) return true;
  if (isKept(tool.actions) && !tool.mentions(NETWORK.connections)) return false;
  return Boolean(
    tool.input(NETWORK.logins) ??
      input.find(NETWORK.dialling) ??
      tool.mentions(NETWORK.probing, NETWORK.dialling),
  );
}

function takesAddress(input: ToolInput, tool: ParsedTool): boolean {
  return Boolean(
    input.description?.has(NETWORK.urlWords) ||
      tool.mentions(NETWORK.urlWords, NETWORK.connections, NETWORK.places),
  );
}

function isKept(actions: readonly Action[]): boolean {
  const [first] = actions;
  return (
    first !== undefined &&
    does(first, NETWORK.keeps) &&
    !actions.some(({ object }) => object.has(NETWORK.requests))
  );
}

function reachesOut(action: Action): Span | undefined {
  if (does(action, NETWORK.roams)) return action.verb;
  if (!does(action, NETWORK.contacts)) return undefined;
  const place = action.context.slice(action.object.from).find(NETWORK.places);
  if (!place || action.context.has(NETWORK.currentPage) || action.object.has(NETWORK.records))
    return undefined;
  // "Get the download URL" returns one.
  const isReturned =
    place.from < action.object.to && does(action, NETWORK.returns) && place.is(NETWORK.urlWords);
  return isReturned ? undefined : place.through(action.verb);
}
