import type { EffectVerdict } from '../effect/judge-effect.js';
import type { Lexicon, Terms } from '../lexicons/terms.js';
import { type Action, does, isAfterthought, phraseOf } from '../reading/actions.js';
import { type Match, match, withObject } from '../reading/match.js';
import type { ParsedTool } from '../reading/parsed-tool.js';
import { findIn, firstOf, type Span } from '../reading/span.js';
import type { CapabilityDefinition } from './definition.js';

export const MESSAGING = {
  /** Verbs that reach people whatever their object. */
  contacts: {
    verb: 'write',
    en: `email|mail|tweet|retweet|dm|sms|text|message|reply|comment|notify|fax|toot|repost|announce|phone|dial|ring, quote tweet, reply to, write|respond to a|the|your host|guest|customer|patient|client, answer … comment|review|thread, push notification to, call a|the|any phone|number|contact|person`,
    zh: '回复, 评论, 通知, 群发, 发帖, 私信, 拨打, 留言, 发推',
    ja: '返信, 投稿, ツイート, 通知, コメント, 発信',
    ko: '답장, 트윗, 게시, 발송',
    es: 'responde|responder|comenta|comentar|notifica|notificar|tuitea',
    de: 'antwortet|antworten|kommentiert|kommentieren|benachrichtigt|benachrichtigen|mailt',
    fr: 'repond|repondre|commente|commenter|notifie|notifier',
    ru: 'ответить|отвечает|комментирует|уведомляет|уведомить|звонит|позвонить',
  },
  sends: {
    verb: 'write',
    en: `send|resend|post|publish|forward|deliver|broadcast|push|dispatch|share|schedule|submit|blast|relay|respond|leave, respond to, say, drop … note|line|message`,
    zh: '发送, 发布, 推送, 转发, 发表, 發送, 发消息, 发邮件, 发短信',
    ja: '送信, 送り, 送る, 配信, 転送',
    ko: '전송, 보냅, 보내, 작성',
    es: 'envia|enviar|envie|manda|mandar|publica|publicar|reenvia',
    pt: 'posta|postar|encaminha|dispara',
    de: 'sendet|senden|sende|schickt|schicken|verschickt|verschicken|versendet|versenden|postet|veroffentlicht',
    fr: 'envoie|envoyer|envoyez|publie|publier|poste|poster|transmet',
    ru: 'отправить|отправляет|отправка|опубликовать|публикует|пересылает|рассылает',
  },
  /** Verbs that deliver only what is public once it exists. */
  creates: {
    en: 'create|add|write|make|new|place|start|initiate',
    zh: '添加, 创建',
    es: 'crea|crear|agrega|anade',
    pt: 'cria|criar|adiciona',
    de: 'erstellt|schreibt',
    fr: 'ajoute|cree',
    ru: 'добавить|добавляет|оставляет',
  },
  messages: {
    en: `message|msg|email|mail|sms|mms|text|dm|notification|newsletter|campaign|invitation|invite|announcement|reply|alert,
      letter|postcard|fax|reminder|post|status|thread|voicemail|review|note|feedback, e mail, enquiry|inquiry, invoice|thanks`,
    zh: '消息, 邮件, 短信, 通知, 信息, 私信, 笔记, 微博, 动态, 訊息',
    ja: 'メッセージ, メール, 通知',
    ko: '메시지, 메일, 문자, 알림, 메세지',
    es: 'mensaje|mensajes|correo|notificacion',
    pt: 'mensagem|mensagens|notificacao',
    de: 'nachricht|nachrichten|benachrichtigung|beitrag',
    fr: 'courriel|texto',
    ru: 'сообщени*, письмо|письма|смс|уведомлени*|пост',
  },
  /** Public as soon as they are made. */
  posts: {
    en: `comment|tweet|reply|toot|cast|skeet, phone|voice|outbound call, review on|for … pull|merge request, pull|merge request review, note to|on … pull|merge request, mr|commit|issue note`,
    zh: '评论, 推文, 帖子',
    ja: 'コメント',
    ko: '댓글',
    es: 'comentario|tuit',
    de: 'kommentar',
    fr: 'commentaire',
    ru: 'комментари*',
  },
  /** Public when they are made on one of the channels. */
  channelPosts: { en: 'post|message|thread|status|story' },
  services: {
    en: `slack|discord|telegram|whatsapp|twitter|linkedin|facebook|instagram|reddit|mastodon|bluesky|wechat|imessage|teams,
      farcaster|nostr|tiktok|weibo|gmail|smtp|twilio|sms|email|mattermost`,
    zh: '微信, 钉钉, 飞书, 小红书',
  },
  channels: {
    en: `channel|chat|forum|subreddit|social|follower|subscriber|room|timeline|feed, dms|dm`,
    zh: '群',
  },
  /** Verbs that as often put a page on a site. */
  publishes: { en: 'publish|submit|schedule|share|push|leave' },
  /** Messages that reach someone however they are sent. */
  letters: {
    en: 'message|email|mail|sms|notification|newsletter|announcement|review|reply|response',
    zh: `消息, 邮件, 短信, 通知`,
  },
  /** What a chat carries besides text. */
  media: { en: 'image|photo|video|voice|audio|sticker|location|poll|vcard|document|gif' },
  directMessages: { en: 'by|via sms|email|text, private|personal|direct message, subscriber' },
  replies: { en: 'reply|tweet|notify|dm' },
  calls: { en: 'phone|voice|outbound call' },
  /** After a word for a message, they name something about it. */
  aboutMessages: {
    en: `template|id|list|setting|address|filter|rule|label|folder|preference|reaction|count|channel|type|queue|webhook, request|method|endpoint`,
  },
  drafts: {
    en: 'draft',
    zh: '草稿',
    ja: '下書き',
    ko: '초안',
    es: 'borrador',
    pt: 'rascunho',
    de: 'entwurf',
    fr: 'brouillon',
    ru: 'черновик',
  },
  /** The message goes to a machine. */
  notPeople: {
    en: `llm|model|agent|assistant|ai|gpt|claude|gemini|openai|chatgpt|queue|kafka|mqtt|sqs|rabbitmq|websocket|broker,
      socket|serial|midi|osc|terminal|process|cell|assembly|pseudocode|disassembly|decompiler|contract|chain|browser|element,
      system|desktop|local|macos notification, word document, pub sub, pubsub, topic, on macos|windows|linux`,
    zh: '模型, 队列',
  },
  recipientParameters: {
    en: 'to|recipient|cc|bcc|phone|mobile|channel|teammate, chat|channel|thread id, phone number',
    es: 'destinatario',
    de: 'empfanger',
    fr: 'destinataire',
  },
  contentParameters: {
    en: 'message|body|text|content|subject|caption|comment|html',
    es: 'mensaje|asunto',
    pt: 'mensagem|assunto',
    de: 'nachricht|betreff',
  },
} satisfies Lexicon;

const RULES = {
  messaging_action: 'delivers content to other people',
  messaging_parameters: 'takes a message and someone to receive it',
};
type Rule = keyof typeof RULES;

export const messaging = {
  id: 'messaging',
  summary: 'send messages',
  rubric: {
    means: "delivers the caller's content to other people",
    examples: 'mail, a chat message, a post, a comment, a phone call',
    notThis: 'drafts, reading messages, creating a ticket',
  },
  risk: 'medium',
  impliesChange: true,
  repeatable: false,
  exposure: { privateData: 'by_subject', untrustedContent: false, wayOut: true },
  lexicon: MESSAGING,
  rules: RULES,
  find: findMessaging,
} as const satisfies CapabilityDefinition<Rule>;

/** Whether the tool delivers the caller's content to other people. */
function findMessaging(tool: ParsedTool, verdict: EffectVerdict): Match<Rule> | undefined {
  if (verdict.effect === 'read' || reachesNobody(tool)) return undefined;
  const actions = verdict.confirmed.filter(
    (action) => action.source !== 'statement' || tool.named.length === 0 || isAfterthought(action),
  );
  const delivery = firstOf(actions, (action) => delivered(action, tool));
  return match('messaging_action', delivery) ?? match('messaging_parameters', addressee(tool, actions));
}

/** It keeps a draft, or speaks to a machine. */
function reachesNobody(tool: ParsedTool): boolean {
  const places = [tool.name, ...tool.lead.slice(0, 1).map(({ context }) => context)];
  const [first] = tool.actions;
  if (findIn(places, MESSAGING.drafts)) return !(first && does(first, MESSAGING.sends));
  return (
    Boolean(findIn(places, MESSAGING.notPeople)) &&
    !findIn(places, MESSAGING.services) &&
    !findIn(places, MESSAGING.calls)
  );
}

function delivered(action: Action, tool: ParsedTool): Span | undefined {
  if (action.kind === 'read' || action.kind === 'destructive') return undefined;
  if (does(action, MESSAGING.contacts) && !mayBeNoun(action, tool)) return phraseOf(action);
  if (does(action, MESSAGING.sends)) return objectAmong(action, MESSAGING.posts) ?? sent(action, tool);
  if (!does(action, MESSAGING.creates)) return undefined;
  return (
    objectAmong(action, MESSAGING.posts) ??
    (isChannel(tool) ? objectAmong(action, MESSAGING.channelPosts) : undefined)
  );
}

/** `email_settings`, "Text formatting". */
function mayBeNoun(action: Action, tool: ParsedTool): boolean {
  if (!action.doubtful) return false;
  if (action.source === 'name') return tool.lead.length > 0 || !does(action, MESSAGING.replies);
  return !action.thirdPerson && action.object.length > 0;
}

function sent(action: Action, tool: ParsedTool): Span | undefined {
  const mayBePage = does(action, MESSAGING.publishes);
  const message = objectAmong(action, mayBePage && !isChannel(tool) ? MESSAGING.letters : MESSAGING.messages);
  const media = !mayBePage && action.source === 'name' ? objectAmong(action, MESSAGING.media) : undefined;
  return (
    message ?? media ?? action.context.find(MESSAGING.services, MESSAGING.channels)?.through(action.verb)
  );
}

function objectAmong(action: Action, terms: Terms): Span | undefined {
  return withObject(action, terms, MESSAGING.aboutMessages);
}

function isChannel(tool: ParsedTool): boolean {
  return tool.mentions(MESSAGING.channels, MESSAGING.services) !== undefined;
}

function addressee(tool: ParsedTool, actions: readonly Action[]): Span | undefined {
  if (actions.length > 0 && !actions.some((action) => does(action, MESSAGING.sends))) return undefined;
  // "A thank-you by SMS": with no verb, the word for a message stands in for a recipient.
  const named = tool.description.statements[0]?.find(MESSAGING.directMessages);
  return (
    tool.input(MESSAGING.contentParameters) && (tool.input(MESSAGING.recipientParameters)?.name ?? named)
  );
}
