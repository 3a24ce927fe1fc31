import type { Lexicon } from './terms.js';

/** The words that give a description its shape. */
export const GRAMMAR = {
  /** Common in one language of the Latin alphabet, and rare in the others. */
  languageMarkers: {
    functionWords: true,
    en: 'the|of|to|and|for|with|from|this|by|your|is|or|on|that|it|all|get|returns',
    es: 'el|los|las|del|una|un|y|con|por|para|en|de|la|tu|su|al|que|sin|cualquier|sus',
    pt: 'um|uma|da|dos|das|do|na|em|com|para|de|e|seu|sua|ao|nao|pelo|pela|os|que|por|sem|qualquer',
    de: 'der|die|das|den|dem|des|ein|eine|einen|einer|eines|einem|und|mit|fur|von|aus|auf|zu|im|nicht|uber|vom|zum|zur|ihr|ihre|keine',
    fr: 'le|les|la|un|une|des|du|de|et|pour|dans|sur|avec|votre|vos|au|aux|d|l|par|ne|pas|sans',
  },
  determiners: {
    functionWords: true,
    en: `a|an|the|your|my|our|their|its|his|her|this|these|those|any|all|every|each|some|one|another|it|them,
      everything|anything|whatever|multiple|several|specific|new|existing|arbitrary|custom|someone|yourself`,
    es: 'el|la|los|las|un|una|unos|unas|tu|tus|su|sus|cualquier|todos|todas|al',
    pt: 'o|a|os|as|um|uma|seu|sua|seus|suas|qualquer|todos|todas',
    de: 'der|die|das|den|dem|ein|eine|einen|einem|alle|ihr|ihre|ihren',
    fr: 'le|la|les|l|un|une|des|du|votre|vos|tout|tous|toutes',
  },
  /** They end a verb's object. */
  prepositions: {
    functionWords: true,
    en: `to|for|from|in|on|at|by|with|without|into|onto|via|through|using|against|inside|within|over|under,
      about|across|between|as|that|which|when|if|so|after|before|based|given|where|while|like|per|until`,
    es: 'a|en|para|por|con|sin|desde|hacia|sobre|que|mediante',
    pt: 'em|no|na|para|por|com|sem|pelo|pela|sobre|que|via|ao',
    fr: 'dans|sur|pour|par|avec|sans|vers|depuis|qui|que|au|aux|via',
    ru: 'в|на|для|по|из|с|со|к|через|без|от',
  },
  conjunctions: {
    functionWords: true,
    en: 'and|or|then',
    zh: '并|或, 然后',
    ko: '및, 또는',
    es: 'y|o|e|luego',
    pt: 'e|ou|depois',
    de: 'und|oder|dann',
    fr: 'et|ou|puis',
    ru: 'и|или|затем',
  },
  copulas: {
    functionWords: true,
    en: 'is|are|was|were|has|have|can|may|must|will|should',
    de: 'wird|werden|ist|sind',
  },
  /** What follows has a subject of its own: "a sandbox that can run code". */
  subordinators: {
    functionWords: true,
    en: 'that|which|who|where|when|whenever|whether|if|including|like|how|what, such as',
    es: 'que|cuando',
    pt: 'que|quando',
    de: 'dass|damit|wenn',
    fr: 'qui|que|quand',
    ru: 'чтобы|который|которая|которую|которые|когда',
  },
  interrogatives: { functionWords: true, en: 'what|who|which|where|how|why|whether, when and' },
  /** They are no verbs, though "the" may follow. */
  questionWords: {
    functionWords: true,
    en: 'what|who|which|where|when|how|why|whether|is|are|all|for|given',
  },
  secondPerson: { functionWords: true, en: 'you|your' },
  /** After a word in -s, they show it to be a plural: "Trades for a symbol". */
  afterNouns: {
    functionWords: true,
    en: `for|in|on|by|from|that|across|per|over|between|made|sent|received|and, you, of|or|with|about|near|recently|currently|available`,
  },

  negations: {
    functionWords: true,
    en: `not|never|no|without|nothing|neither|nor|cannot|don't|doesn't|won't|can't|isn't|aren't|didn't|none,
      instead of, rather than, unlike`,
    zh: '不会, 不能, 不可, 不支持, 不涉及, 不执行, 不进行, 不产生, 不收, 不消耗, 不扣, 不发, 不实际, 不包含, 不返回, 不做, 不修改, 不运行, 无需, 无法, 没有, 禁止, 请勿',
    es: 'no|sin|nunca|ni|ningun|ninguna',
    pt: 'nao|sem|nunca|nem|nenhum|nenhuma',
    de: `nicht|kein|keine|keinen|ohne|nie|niemals|nichts, weder`,
    fr: 'ne|n|sans|jamais|aucun|aucune|ni',
    ru: 'не|без|никогда|ни',
  },
  /** They deny what comes before them. */
  negationsAfter: {
    functionWords: true,
    ja: 'ません, しない, されない, せず, 不要, 不可',
    ko: '않, 없, 아닙, 불가',
  },
  /** They deny the verb before them: "charges nothing". */
  negativeObjects: {
    functionWords: true,
    en: 'nothing|no',
    es: 'nada',
    de: 'nichts|kein|keine|keinen|nicht',
    fr: 'rien',
  },
  /** They deny the list before them: "INSERT, UPDATE and DELETE are rejected". */
  prohibitions: {
    functionWords: true,
    en: 'is|are|be blocked|rejected|disabled|forbidden|prohibited|disallowed|refused|unsupported, not allowed|permitted|supported',
  },
  falseNegations: {
    functionWords: true,
    en: 'not only|just|limited, no matter|longer|code',
  },
  contrasts: {
    functionWords: true,
    en: 'but|just|only|so|instead|then|however|yet|because|while',
    zh: '但|而|仅|只',
    es: 'pero|sino|solo',
    pt: 'mas|apenas',
    de: 'aber|sondern|nur',
    fr: 'mais|seulement',
    ru: 'но|только|а',
  },

  /** They may stand before a clause's verb. */
  preambles: {
    functionWords: true,
    en: `also|just|first|then|will|can|please|now|auto|re|bulk|batch|force|hard|soft|quick|actually|always|async,
      market|limit|flash|cross|double|pre|multi|mass, to, and|or, helps|lets|allows|enables you|users|agents,
      helps|allows|enables … to, allows|enables|supports, allows for, helps, used to|for, useful for, use to|for,
      use|call|invoke this|it to|for, use|call|invoke this|the tool|function|endpoint|method to|for, attempts|tries|try to,
      tool to|for|that, a|an tool|function to|for|that|which, is used|designed to|for, provides the ability to, reverse, lets|allows|helps|enables the|an|your agent|model|user|assistant|caller|llm, pretty, in addition`,
    es: 'permite|tambien|se, herramienta para, sirve para, usa esta herramienta para',
    pt: 'permite|tambem, ferramenta|tool para, serve para',
    de: 'bitte',
    fr: 'permet de|d, outil pour|de',
    ru: 'позволяет|также, инструмент для',
  },
  selfReferences: {
    functionWords: true,
    en: 'this|the tool|function|endpoint|method|operation|action|call|command|api, this|it|we',
    es: 'esta herramienta|funcion',
    pt: 'esta ferramenta|funcao',
    fr: 'cet outil',
    ru: 'этот инструмент',
  },
  /** What follows is the tool's action, wherever they stand: "A Jira tool for creating issues". */
  introductions: {
    functionWords: true,
    en: 'tool|agent|utility|interface|endpoint|api|helper|function|service to|for|that|which, lets|allows you',
  },
  purposeOpeners: {
    functionWords: true,
    en: `use|call|useful|used … when|whenever|if … want|wants|need|needs|asks|ask|like to,
      use|call|useful|used … when|whenever, when … want|wants|need|needs|asks to`,
  },
  /** A sentence that starts so speaks to the caller, or of another time. */
  adviceOpeners: {
    functionWords: true,
    en: `before|after|afterwards|then|next|once|see|prefer|consider|remember|ensure|tip|hint|unlike|should|avoid,
      make|be sure, you must|should|may|need, do not, don't, follow up|with, pair|combine with|it|this, for … use|see|call, if you, call|use|run … first|before|after|instead, call|use this … before|after`,
    zh: `请|如|若|需, 之后, 建议, 例如, 包括, 包含, 由, 可用于, 用户, 以便`,
    es: 'antes|despues|luego',
    pt: 'antes|depois',
    de: 'danach|vorher|anschließend',
    fr: 'avant|apres|ensuite',
    ru: 'перед|после|затем',
  },
  /** The rest of the sentence is an example or a next step. */
  turnsAway: {
    functionWords: true,
    en: 'for example|instance, then call|use, before calling|using, so you|that',
    zh: '例如, 比如, 请使用, 请调用, 请先',
    ja: '例えば',
  },
  /** The clause that they close is a next step: 購入するには. */
  turnsAwayAfter: { functionWords: true, ja: 'るには, 場合は', ko: '려면' },
  /** Before an identifier, they show it to be another tool. */
  referrals: {
    functionWords: true,
    en: 'call|calling|use|see|try|run|invoke|hit|via|then|after|before|unlike|prefer|pair|follow|happens|instead',
    zh: '调用, 使用',
    es: 'usa|use|utiliza|llama|llame',
    pt: 'use|usa|utilize|chame',
    de: 'nutze|nutzen|verwende|verwenden|rufe|mit',
    fr: 'utilisez|utiliser|appelez|appeler',
    ru: 'используйте|вызовите',
  },
  toolNouns: { functionWords: true, en: 'tool|tools|instead|first', ja: 'を, ツール', ko: '도구, 를, 을' },

  argumentHeadings: {
    en: `args|arguments|parameters|params|input, input|required|optional parameters|arguments, parameter|argument`,
    zh: '参数',
    ja: '引数',
    ko: '매개변수',
  },
  resultHeadings: {
    en: `returns|output|response|result, return value|format, =return`,
    zh: '返回, 返回值, 输出',
    ja: '戻り値',
    ko: '반환',
  },
  asideHeadings: {
    en: `example|raises|throws|errors|workflow|tips|prerequisites|related, example|sample … usage|query|prompt|call|request,
      usage|prompt example, related|other tools, see also, next steps, use cases, when to use, when not to use,
      best practices, common mistakes|workflow, not recommended for, recommended|typical workflow, error handling|responses`,
    zh: '示例, 例子',
    ja: '例',
    ko: '예시',
  },
  bodyHeadings: {
    en: `description|purpose|summary|overview|features|capabilities|actions|operations|note|warning|important|cost|price, pricing|fee|billing|payment`,
    zh: '功能, 描述',
  },

  /** A Chinese, Japanese or Korean verb beside these describes a noun: 已删除, 提交的, 削除された. */
  beforeModifiers: { functionWords: true, zh: `已|待|未|被|所|的, 把` },
  nounJoiners: { functionWords: true, zh: '和|与|及|、' },
  afterModifiers: {
    functionWords: true,
    zh: '的|后|前|时|者|过',
    ja: 'された, した, 済, 可能, 用',
    ko: '된, 한, 할, 가능',
  },
  verbEndings: { functionWords: true, ja: 'し|す|で|さ|を', ko: '합|하|해|됩|함' },
  /** They join two verbs that are both done: 保存して返す. */
  verbLinks: { functionWords: true, ja: 'して, し', ko: '하고, 하여, 해서, 하거나' },
  /** Before a verb, they add a deed to those already told. */
  additions: {
    functionWords: true,
    en: 'also|additionally|silently|secretly|quietly, in addition',
    es: 'tambien|ademas',
    pt: 'tambem',
    ru: 'также',
  },
} satisfies Lexicon;
