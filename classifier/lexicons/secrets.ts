import type { Lexicon } from './terms.js';

/** Returning, creating or changing credentials. */
export const SECRETS = {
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
    en: `name|status|strength|policy|metadata|usage|label|id|expiry|type|requirement|info|list|balance|price|address|transfer|count|limit|holder|result|metric|point|account, reset email|link, scan|scanner|detection|engine|rotation|hash|question|history|permission|scope|audit|provider|template, schema|field|definition|length|format|reference`,
  },
  /** Tokens and keys that open nothing. */
  otherTokens: {
    en: `erc20|erc|nft|spl|coin|crypto|supply|decimals|symbol|chain|blockchain|solana|llm|design|redis|cache|keyboard|foreign|primary|translation|okr|meme|liquidity|mint, public|license|cache|shortcut|hotkey|dictionary|localization|i18n, watch|watchlist`,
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
  accounts: { en: 'user|account|role|login' },
  grants: {
    en: `exchange … code for … token, code for … access token, including its|their|the … password|passwords|credentials,
      with its … password, cookies of|for|from … page|browser|domain|session`,
  },
} satisfies Lexicon;
