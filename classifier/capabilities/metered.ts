import type { Lexicon } from '../lexicons/terms.js';
import { type Match, match } from '../reading/match.js';
import type { ParsedTool } from '../reading/parsed-tool.js';
import { firstOf, type Span } from '../reading/span.js';
import type { CapabilityDefinition } from './definition.js';

export const METERED = {
  prices: {
    en: `$ #, # $, # usd|usdc|usdt|eur|cent|sat|satoshi|dollar|euro|eth|sol|jpyc|=dai|msat|lamport|eurc|gbp, usd|usdc|eur #,
      # credit, # api|ai|compute|search|premium credit|unit, one|two|three|five|ten|a credit|cent, half a cent, one|two|three|four|five|ten|twenty|fifty credit|cent, credits : #`,
    zh: '# 元, # 积分, # 点, # 个积分, # 美元, # 额度, # 分钱, # 次额度, # 个点',
    ja: '# 円, # クレジット, # ポイント, # ドル',
    ko: '# 원, # 크레딧, # 포인트, # 달러',
    es: '# credito|creditos|centavos|pesos|dolares',
    pt: '# reais',
    de: '# guthabenpunkt*',
    fr: '# centimes',
    ru: '# руб*|кредит*|копе*',
  },
  /** After a price, they make it the price of using the tool. */
  perUse: {
    en: `per|each|every|/ call|request|req|query|use|run|invocation|execution|lookup|search|check|scan|page|report|result,
      per|each|/ image|generation|message|sms|email|audit|build|url|record|row|document|file|job|analysis|render|video|verification,
      per|each|/ minute|second|screenshot|translation|question|answer|contact|lead|profile|domain|address|quote|prediction|conversion,
      per|/ # token|character|word|call|request|row|result|page|k, per|each successful, this call|tool|endpoint|request`,
    zh: '每次, 每条, 每张, 每页, 单次, / 次, 按次, 每个请求, 调用',
    ja: '# 回, 回あたり, 回につき, / 回, 呼び出し, 件あたり, 件につき, リクエスト',
    ko: '호출당, 회당, 건당, 요청당, 호출, / 회, # 회',
    es: 'por|cada llamada|consulta|solicitud|uso|peticion|busqueda|mensaje|ejecucion|imagen',
    pt: 'por|cada chamada|requisicao|mensagem|execucao|imagem',
    de: 'pro|je|jeder aufruf|anfrage|abfrage|nutzung|abruf|seite|nachricht',
    fr: 'par|chaque appel|requete|utilisation|recherche|page|message',
    ru: 'за … вызов|запрос|обращение|проверку|сообщение|запуск, каждый вызов|запрос',
  },
  /** Just before a price, they make it a fee. */
  fees: {
    en: `cost|fee|=paid|pricing|charge|consume|use|deduct|bill|requires|spends|burns|takes|=premium, price`,
    zh: '消耗, 扣除, 收费, 费用, 花费, 计费, 价格',
    ja: '料金, 費用',
    ko: '비용, 요금',
    es: 'cuesta|costo|coste|precio|tarifa',
    pt: 'custa|custo|consome|preco',
    de: 'kostet|kosten|verbraucht|preis|gebuhr',
    fr: 'coute|cout|consomme|tarif',
    ru: 'стоимость|стоит|цена|списывает*',
  },
  /** Ways of paying for one call. */
  protocols: { en: 'x402|l402|mpp|micropayment, http #' },
  /** They say so with no figure. */
  declarations: {
    en: `=paid tool|endpoint|call|api|request|feature|operation|lookup|query|service, pay per call|use|request|query|run|search|page|result,
      costs|consumes|uses|deducts|spends|burns|charges|requires … credits|=credit, spends|consumes # unit, costs … money, incur … cost|charge|fee,
      billed|charged|priced|metered per, billable call|request|operation|api, this|tool|call|endpoint is metered|=paid|billable, requires … payment|micropayment, payment required, cost warning,
      credits … consumed|deducted|charged, credit cost, =paid via|with|through|over x402|l402|lightning, x402|l402 =paid|gated|payment required, metered call|endpoint|tool|api, each|every call … cost|billed|charged|=paid, call|lookup|request|query|search is|are billed|charged, will|may|can consume|use|cost|deduct … credits|money, and pay with|via lightning|x402|l402, counts against|toward|towards … credit, is chargeable, chargeable call|request|operation, will|may|can spend … credits, call|lookup|request|query|search is|are deducted, be charged|billed for each|every, billed|charged|priced by|on … character|token|usage|duration|length|minute|second|page`,
    zh: '付费接口, 收费接口, 付费工具, 按次计费, 按次收费, 按量计费, 消耗积分, 消耗额度, 产生费用, 扣除积分, 需要付费',
    ja: '有料, 従量課金, クレジットを消費, 料金が発生',
    ko: '유료, 크레딧 … 차감, 크레딧 … 소모, 과금',
    es: 'herramienta|servicio|consulta de pago, consume creditos, pago por uso|llamada',
    pt: 'consome creditos, ferramenta|consulta paga',
    de: 'kostenpflichtige* aufruf|abfrage|tool|endpunkt, gebuhrenpflichtig*',
    fr: 'outil|appel|service payant, consomme des credits',
    ru: 'платный|платная вызов|запрос|инструмент|метод|функция, платно',
  },
  /** What may stand before a word for a fee, and leave it the tool's own. */
  feeSubjects: {
    en: `tool|call|it|this|service|flat|endpoint|request|and|lookup|query|x402|api|usage|each, a|small`,
  },
  /** They say so when they stand alone, as in "[PAID]". */
  paidLabels: {
    en: '=paid|metered|x402',
    zh: '付费, 收费',
    de: 'kostenpflichtig',
    fr: 'payant',
    es: 'de pago',
    pt: 'pago',
  },
  free: {
    en: 'is|always|for free, free to call|use, free of charge, free tool|endpoint|call',
    zh: '免费',
    ja: '無料',
    ko: '무료',
    es: 'gratis|gratuito|gratuita',
    de: 'kostenlos*',
    fr: 'gratuit',
    ru: 'бесплатн*',
  },
  freeLabels: { en: 'free' },
  /** Units that are only ever spent on calls. */
  credits: {
    en: 'credit',
    zh: '积分, 额度',
    ja: 'クレジット',
    ko: '크레딧',
    es: 'credito|creditos',
    ru: 'кредит*',
  },
  /** Straight after a price, they do the same as `perUse`. */
  apiece: {
    en: 'each|apiece|flat, a|an call|request|query|run|lookup|search|check|scan|page|report|image|message|go|pop|shot',
  },
  /** Credits are only ever spent on calls, so any rate of them is a fee. */
  rates: { en: 'per|/, for each|every' },
  /** Before a price, they make it a bound or an example. */
  limits: {
    en: 'minimum|maximum|min|max|above|below|under|over|default|least|threshold|worth|than|e.g|e.g.|exceed, such as',
  },
  /** After a price or the word "paid", they show that something else is paid for. */
  notCalls: {
    en: `month|year|mo|yr|note|card|score|key|tier|plan|subscription|account|person|night|share, bureau|history|rating|risk`,
  },
  /** Before "paid tool", they show that other tools are meant. */
  others: { en: 'of|each|all|every|other|which|for' },
} satisfies Lexicon;

const RULES = {
  metered_price: 'states a price for calling it',
  metered_notice: 'says that calling it costs money or credits',
};
type Rule = keyof typeof RULES;

export const metered = {
  id: 'metered',
  summary: 'charge for each call',
  rubric: {
    means: 'says that calling it costs money or credits',
    examples: 'a price for each call',
    notThis: 'a price that it only reports',
  },
  risk: 'medium',
  impliesChange: false,
  repeatable: false,
  exposure: { privateData: 'by_subject', untrustedContent: false, wayOut: false },
  lexicon: METERED,
  rules: RULES,
  find: findMetered,
} as const satisfies CapabilityDefinition<Rule>;

/** Words between a price and what makes it a fee. */
const REACH = 5;
const MAX_LABEL_WORDS = 7;

/** Whether the tool says that calling it costs money or credits. */
function findMetered(tool: ParsedTool): Match<Rule> | undefined {
  const { ownWords } = tool.description;
  const price = firstOf(ownWords, feeIn);
  if (price) return match('metered_price', price);
  const notice = firstOf(ownWords, (sentence) => noticeIn(sentence, tool) ?? paidLabelIn(sentence));
  return match('metered_notice', notice && !ownWords.some(saysFree) && notice);
}

/** Whether a sentence is about the price of the call itself, which moves no money of the caller's choosing. */
export function statesFee(sentence: Span): boolean {
  if (sentence.has(METERED.credits) && sentence.has(METERED.prices)) return true;
  return sentence.find(METERED.perUse, METERED.declarations, METERED.protocols) !== undefined;
}

function feeIn(sentence: Span): Span | undefined {
  return firstOf(sentence.findAll(METERED.prices), (price) => {
    if (isOtherAmount(price, sentence)) return undefined;
    // "Polling is free; the job costs 5 credits."
    if (
      sentence.slice(sentence.from, price.from).has(METERED.free) &&
      !sentence.has(METERED.perUse) &&
      !sentence.has(METERED.apiece)
    )
      return undefined;
    const after = sentence.slice(price.to, price.to + REACH);
    const sign =
      after.find(METERED.perUse) ??
      after.slice(after.from, after.from + 2).find(METERED.apiece) ??
      sentence.slice(price.from - 2 * REACH, price.from).find(METERED.perUse) ??
      (price.has(METERED.credits)
        ? after.slice(after.from, after.from + 1).find(METERED.rates)
        : undefined) ??
      sentence.find(METERED.protocols) ??
      feeWord(price, sentence);
    if (sign) return price.through(sign);
    return standsAlone(price, sentence) ? price : undefined;
  });
}

/** "$0", "under $200", "$29 a month", "10 credit notes". */
function isOtherAmount(price: Span, sentence: Span): boolean {
  const isZero = price.quote.includes('0') && !/[1-9]/.test(price.quote);
  const before = sentence.slice(price.from - 2, price.from);
  return isZero || before.has(METERED.limits) || sentence.slice(price.to, price.to + 3).has(METERED.notCalls);
}

/** "Costs $0.01" is a fee; "the plan costs $20" is a price that the tool only mentions. */
function feeWord(price: Span, sentence: Span): Span | undefined {
  const before = sentence.slice(price.from - REACH, price.from);
  if (price.has(METERED.credits))
    return before.find(METERED.fees) ?? sentence.slice(price.to, price.to + REACH).find(METERED.fees);
  const isOwn = ({ from }: Span) =>
    sentence.wordAt(from - 1)?.kind !== 'word' || sentence.hasAt(METERED.feeSubjects, from - 1);
  return before.findAll(METERED.fees).find(isOwn);
}

/** A price with nothing round it, as in "($0.01)" or "2 credits.", can only be the tool's own. */
function standsAlone(price: Span, sentence: Span): boolean {
  if (price.from === sentence.from) return sentence.length <= MAX_LABEL_WORDS;
  const closes = isEdge(sentence, price.to) || sentence.hasAt(METERED.prices, price.to - 1);
  return closes && /^[[(|-]$/.test(sentence.wordAt(price.from - 1)?.text ?? '');
}

function noticeIn(sentence: Span, tool: ParsedTool): Span | undefined {
  return sentence
    .findAll(METERED.declarations)
    .find((found) => !isReported(found, tool) && !sentence.hasAt(METERED.notCalls, found.to));
}

/** In the clause of the tool's own verb it is a subject, and no notice: "Lists paid endpoints", "Shows the credit cost of a job". */
function isReported(found: Span, { lead: [action] }: ParsedTool): boolean {
  if (action?.kind !== 'read' || found.wordAt(found.from)?.kind !== 'word') return false;
  if (found.from <= action.verb.from || found.from >= action.context.to) return false;
  if (action.context.hasAt(METERED.others, found.from - 1)) return true;
  const isNewClause = /[([;:—]| - /.test(action.verb.through(found).quote);
  return !isNewClause && (found.from < action.object.to || !found.hasAt(METERED.fees, found.from));
}

/** "[PAID]", "(x402)". */
function paidLabelIn(sentence: Span): Span | undefined {
  const label = sentence.find(METERED.paidLabels);
  if (!label || !isEdge(sentence, label.to)) return undefined;
  return /^[[(]?$/.test(sentence.wordAt(label.from - 1)?.text ?? '') ? label : undefined;
}

function saysFree(sentence: Span): boolean {
  return (
    sentence.has(METERED.free) ||
    (sentence.hasAt(METERED.freeLabels, sentence.from) && isEdge(sentence, sentence.from + 1))
  );
}

function isEdge(sentence: Span, at: number): boolean {
  return (sentence.wordAt(at)?.kind ?? 'mark') === 'mark';
}
