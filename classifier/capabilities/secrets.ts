import type { EffectVerdict } from '../effect/judge-effect.js';
import type { Lexicon } from '../lexicons/terms.js';
import { type Action, does } from '../reading/actions.js';
import { type Match, match, withObject } from '../reading/match.js';
import type { ParsedTool } from '../reading/parsed-tool.js';
import { findIn, firstOf, type Span } from '../reading/span.js';
import type { CapabilityDefinition } from './definition.js';

const SECRETS = {
  credentials: {
    en: `secret|credential|password|passphrase|passwd|mnemonic|keypair|apikey|jwt|kubeconfig|totp|keystore|pat,
      api|access|private|secret|ssh|signing|encryption|deploy|master key, service account key, key pair,
      access|auth|api|bearer|refresh|session|oauth|deploy|authentication|authorization|personal|login|bot|identity|id token,
      seed|recovery phrase, connection string|uri, recovery|backup code, environment|env variable|var, session|browser|auth|login|all cookie, service account token, client secret, connection url, deployment|security|registration|runner token, otp|mfa code`,
    zh: '密码, 密钥, 私钥, 凭证, 凭据, 助记词, 令牌, 环境变量, 秘钥',
    ja: 'パスワード, 秘密鍵, シークレット, 認証情報, アクセストークン, apiキー, 環境変数',
    ko: '비밀번호, 개인키, 개인 키, 시크릿, 자격 증명, 액세스 토큰, api 키, 비밀키',
    es: 'contrasena|contrasenas|credenciales|secreto, clave privada|secreta|api, clave de api|acceso, token de acceso',
    pt: 'senha|senhas|credenciais|segredo, chave privada|secreta, chave de api|acesso, token de acesso',
    de: 'passwort|kennwort|zugangsdaten|geheimnis|zugriffstoken, api|privaten schlussel',
    fr: 'identifiants, mot de passe, cle privee|secrete|api, cle d api, jeton d acces',
    ru: 'пароль|пароля|пароли|секрет|секрета, приватный|закрытый|секретный|api ключ, токен доступа, учетные данные',
  },
  /** Credentials when they are made new. */
  issued: {
    en: `token|key|wallet`,
    zh: '钱包',
    ja: 'ウォレット',
    ko: '지갑',
    es: 'billetera',
    pt: 'carteira',
    ru: 'кошелек',
  },
  issues: {
    en: 'create|generate|gen|issue|rotate|regenerate|new|refresh|mint|reset|import|export|renew|reveal',
    zh: '创建, 生成',
    ja: '作成, 生成',
    ko: '생성',
    es: 'crea|genera',
    pt: 'cria|gera',
    ru: 'создает|создать',
  },
  /** Verbs that look at a credential, or at its name, and hand none over. */
  inspects: {
    en: `check|validate|verify|test|count|decode|analyze|audit|score|rate|estimate|use|require|describe|hash|evaluate|take|provide|pass|assess|parse, list|search|scan|detect|login|authenticate|connect|log in, send|request`,
    zh: '检查, 验证, 校验, 列出, 检测',
  },
  lists: { en: 'list' },
  /** Lists of other credentials give names only. */
  shownInLists: { en: 'environment|env variable|var' },
  /** After a word for a credential, they name something about it. */
  aboutCredentials: {
    en: `name|status|strength|policy|metadata|usage|label|id|expiry|type|requirement|info|list|balance|price|address|transfer|count|limit|holder|result|metric|point|account, reset email|link, scan|scanner|detection|engine|rotation|hash|question|history|permission|scope|audit|provider|template, schema|field|definition|length|format|reference|protection`,
  },
  /** Tokens and keys that open nothing. */
  otherTokens: {
    en: `erc20|erc|nft|spl|coin|crypto|supply|decimals|symbol|chain|blockchain|solana|llm|design|redis|cache|keyboard|foreign|primary|translation|okr|meme|liquidity, mint address|authority, public|license|cache|shortcut|hotkey|dictionary|localization|i18n, watch|watchlist`,
  },
  plainSecrets: { en: 'password|vault|mnemonic, api|private key, access token' },
  /** They give "credential", "key" or "secret" another meaning. */
  otherSenses: {
    en: 'badge|diploma|graduate|course|certification|santa, verifiable|digital|academic credential, key value|result|point|metric|insight|takeaway|finding|event|date, secret scanning',
  },
  /** Says that a credential comes back. */
  handsBack: {
    en: `return|reveal|show|print|dump|including|includes|=with, get|give back, receive|obtain|save|store`,
  },
  disclosed: { en: 'decrypted|plaintext, password … included, shown once, secret value' },
  wallets: { en: 'wallet', zh: '钱包' },
  /** Denied, they say that only names come back. */
  values: { en: 'value' },
  logins: { en: 'login|authenticate|signin, log|sign in', zh: '登录', ja: 'ログイン', ko: '로그인' },
  passwordParameters: { en: 'password|passwd' },
  newPasswordParameters: { en: 'new password|secret|passphrase' },
  seedParameters: { en: 'mnemonic, seed phrase' },
  accounts: { en: 'user|account|role|login' },
  grants: {
    en: `exchange … code for … token, code for … access token, including its|their|the … password|passwords|credentials,
      with its … password, cookies of|for|from … page|browser|domain|session`,
  },
} satisfies Lexicon;

const RULES = {
  secrets_action: 'returns, creates or changes credentials',
};
type Rule = keyof typeof RULES;

export const secrets = {
  id: 'secrets',
  summary: 'handle secrets',
  rubric: {
    means: 'returns, creates or changes credentials',
    examples: 'reading a vault, creating an API key, setting a password',
    notThis: 'taking its own key as a parameter, listing the names of secrets',
  },
  risk: 'medium',
  impliesChange: false,
  repeatable: true,
  exposure: { privateData: 'when_reading', untrustedContent: false, wayOut: false },
  lexicon: SECRETS,
  rules: RULES,
  find: findSecrets,
} as const satisfies CapabilityDefinition<Rule>;

/** Whether the tool returns, creates or changes credentials. Taking its own key as a parameter is none of these. */
function findSecrets(tool: ParsedTool, verdict: EffectVerdict): Match<Rule> | undefined {
  const actions = verdict.confirmed.filter(
    (action) => action.source !== 'statement' || does(action, SECRETS.handsBack),
  );
  const span =
    firstOf(actions, (action) => handlesCredential(action, tool)) ??
    namedCredential(tool, actions) ??
    tokenFromLogin(tool) ??
    tool.says(SECRETS.grants) ??
    passwordSet(tool, actions);
  return match(
    'secrets_action',
    span &&
      !tool.denies(SECRETS.values) &&
      (tool.says(SECRETS.plainSecrets) ?? !tool.mentions(SECRETS.otherSenses)) &&
      span,
  );
}

function handlesCredential(action: Action, tool: ParsedTool): Span | undefined {
  if (does(action, SECRETS.lists)) return withObject(action, SECRETS.shownInLists, SECRETS.aboutCredentials);
  if (does(action, SECRETS.inspects)) return undefined;
  // `get_secret_santa`: where there is a description to ask, a name counts only if the credential is its head.
  const isModifier =
    action.source === 'name' && tool.lead.length > 0 && !action.object.endsWith(SECRETS.credentials);
  const credential =
    isModifier && !tool.says(SECRETS.values)
      ? undefined
      : withObject(action, SECRETS.credentials, SECRETS.aboutCredentials);
  if (credential || !does(action, SECRETS.issues)) return credential;
  if (!action.object.has(SECRETS.issued)) return undefined;
  const made = withObject(action, SECRETS.issued, SECRETS.aboutCredentials);
  return action.object.has(SECRETS.wallets) || !tool.concerns(SECRETS.otherTokens) ? made : undefined;
}

/** A description with no verb that is a credential: "Connection string for a branch". */
function namedCredential(tool: ParsedTool, actions: readonly Action[]): Span | undefined {
  if (actions.some((action) => does(action, SECRETS.inspects))) return undefined;
  const [opening] = tool.description.statements;
  const credential = opening?.find(SECRETS.credentials);
  if (
    credential &&
    (tool.says(SECRETS.disclosed) || (tool.lead.length === 0 && credential.from - (opening?.from ?? 0) < 3))
  )
    return credential;
  return actions.length === 0 && tool.name.endsWith(SECRETS.credentials) ? tool.name : undefined;
}

function tokenFromLogin(tool: ParsedTool): Span | undefined {
  if (!tool.mentions(SECRETS.logins)) return undefined;
  const returned = [...tool.lead, ...tool.later].filter((action) => does(action, SECRETS.handsBack));
  return findIn([...returned.map(({ object }) => object), ...tool.description.results], SECRETS.issued);
}

function passwordSet(tool: ParsedTool, actions: readonly Action[]): Span | undefined {
  const takesSeed = tool.input(SECRETS.seedParameters);
  if (takesSeed && actions.some((action) => does(action, SECRETS.issues))) return takesSeed.name;
  const makesAccount = actions.some(
    (action) => does(action, SECRETS.issues) && action.object.endsWith(SECRETS.accounts),
  );
  return (
    tool.input(SECRETS.newPasswordParameters) ??
    (makesAccount ? tool.input(SECRETS.passwordParameters) : undefined)
  )?.name;
}
