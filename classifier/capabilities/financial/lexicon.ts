import type { Lexicon } from '../../lexicons/terms.js';

/** Moving, spending or committing money or tradable assets. */
export const FINANCIAL = {
  /** Verbs that are about money whatever their object. */
  pays: {
    verb: 'write',
    en: `pay|buy|purchase|sell|refund|repay|prepay|donate|remit|disburse|reimburse|unstake|restake|invest|liquidate,
      bet|wager|payout|topup|cashout|onramp|offramp, top up, cash out, pay out|off, go long|short, exercise … option|contract, capture … payment|charge|funds|authorization, list … for sale, delegate|bond … validator, capture … funds, convert … your … usdc|eth|sol|btc|balance|funds|token|holding, =charge|charges|=bill|bills|debit … customer|card|client|user|buyer|=account|subscription, fund … =account|wallet|escrow, mint … tokens|nft|coin, approve|allow|authorize … to spend, accept|execute|confirm … conversion|swap quote`,
    zh: `支付, 付款, 转账, 打款, 汇款, 代付, 退款, 提现, 提币, 充值, 购买, 买入, 卖出, 下单, 扣款, 续费, 缴费, 缴纳, 捐款, 捐赠, 打赏, 下注, 投注, 申购, 赎回, 质押, 开仓, 平仓, 还款, 划转, 撤单, 发红包, 轉帳, 購買, 買入, 賣出, 退回, 退还`,
    ja: '支払, 送金, 振込, 振り込, 決済, 購入, 売却, 返金, 出金, 入金, 発注, 注文, 寄付, 課金, チャージ, 買い, 売り, 引き落と, ステーキング',
    ko: '결제, 송금, 이체, 매수, 매도, 구매, 구입, 환불, 출금, 입금, 주문, 충전, 기부, 납부, 지불, 베팅, 스테이킹, 후원',
    es: 'paga|pagar|pague|compra|comprar|compre|vende|vender|reembolsa|reembolsar|cobra|cobrar|dona|donar|apuesta|apostar|invierte|invertir|abona|abonar',
    pt: 'estorna|estornar|saca|sacar|doa|doar|aposta|investe|investir|resgata|resgatar',
    de: 'zahlt|zahlen|bezahlt|bezahlen|bezahle|uberweist|uberweisen|uberweise|ueberweisen|kauft|kaufen|kaufe|verkauft|verkaufen|erstattet|erstatten|spendet|spenden|abbuchen|auszahlen|einzahlen|bestellt|bestellen|investiert|begleicht',
    fr: 'paie|paye|payer|payez|achete|acheter|achetez|vend|vendre|rembourse|rembourser|vire|virer|preleve|prelever|encaisse|encaisser|parie|parier|investit',
    ru: 'оплатить|оплачивает|оплата|купить|покупает|покупка|продать|продает|продажа|заплатить|платит|выплачивает|выплатить|пожертвовать|жертвует|инвестирует',
  },
  /** Verbs that are financial when the tool deals in money: a face can be swapped, and a call transferred. */
  trades: {
    verb: 'write',
    en: `transfer|withdraw|deposit|swap|trade|stake|mint|charge|bill|debit|tip|fund|wire|bridge|borrow|lend|redeem|settle,
      bid|spend|supply|wrap|unwrap|zap|sweep|rebalance|airdrop|short|hedge|harvest|compound|pledge|sponsor|escrow|burn,
      unbond|undelegate|recharge|ape|snipe|unwind, add|remove|provide|increase|decrease|withdraw|join|exit … liquidity, inscribe, write … contract`,
    zh: '兑换, 交易, 转出, 转入, 铸造, 结算, 扣除, 存入, 借入, 跨链',
    ja: '交換, スワップ, 両替, ミント, 請求',
    ko: '스왑, 교환, 환전, 민팅, 청구',
    es: 'transfiere|transferir|transfiera|retira|retirar|deposita|depositar|intercambia|intercambiar|recarga|recargar|carga|liquida',
    pt: 'transfere|transfira|troca|trocar|debita|recarrega',
    de: 'ubertragt|ubertragen|tauscht|tauschen|belastet|hebt|abheben|transferiert',
    fr: 'transferer|verse|verser|retire|retirer|depose|deposer|echange|echanger|debite|debiter|regle|regler',
    ru: 'перевести|переводит|перевод|вывести|выводит|списать|списывает|пополнить|пополняет|обменять|обменивает|вносит|перечисляет|перечислить',
  },
  /** Verbs that are financial when their object is money. */
  moves: {
    verb: 'write',
    en: `send|move|release|claim|collect|pull|exchange|lock|commit|allocate|distribute|forward|hand|delegate|contribute|gift|stream|route|push|add|put|load|credit|split|give|take|issue|approve|capture|convert|return|carry|park|increase`,
    zh: '发送, 发放, 领取, 转移',
    ja: '送信, 送り, 送る',
    ko: '전송, 보냅, 보내',
    es: 'envia|enviar|envie|manda|mandar|mueve|mover',
    de: 'sendet|senden|schickt|schicken',
    fr: 'envoie|envoyer',
    ru: 'отправить|отправляет|возвращает|вернуть',
  },
  /** Verbs that are financial when their object is a payment or a trade. */
  commits: {
    verb: 'write',
    en: `create|make|place|submit|execute|send|initiate|process|issue|confirm|complete|finalize|capture|authorize|post,
      broadcast|start|trigger|schedule|perform|request|open|close|cancel|modify|amend|replace|edit|accept|fill|approve,
      retry|reverse|void|route|enter|exit|run|renew|upgrade|take|collect|fulfill|relay|new|do|book|sign|fire|transmit|set|increase|decrease|reduce|flatten, push|publish`,
    zh: '发起, 创建, 提交, 执行, 确认, 取消, 撤销, 广播, 进行, 完成, 申请',
    ja: '実行, 行い, 行う, 確定, 作成, 取消, 取り消, キャンセル, 出し',
    ko: '실행, 생성, 제출, 취소, 진행, 요청, 확정, 접수, 처리',
    es: 'realiza|realizar|hace|hacer|crea|crear|efectua|efectuar|ejecuta|ejecutar|procesa|procesar|envia|enviar|confirma|confirmar|coloca|colocar|emite|inicia|cancela|cancelar|solicita|abre|cierra',
    pt: 'faz|fazer|cria|criar|efetua|efetuar|executa|executar|processa|agenda',
    de: 'fuhrt|ausfuhren|tatigt|tatigen|erstellt|platziert|erteilt|sendet|storniert|bestatigt|veranlasst|lost',
    fr: 'effectue|effectuer|fait|faire|passe|passer|cree|creer|envoie|lance|valide|confirme|annule|realise|initie|emet',
    ru: 'создать|создает|выполнить|выполняет|проводит|провести|совершает|совершить|оформить|оформляет|выставляет|выставить|размещает|разместить|отменяет|отменить|отправляет|открывает|закрывает|делает',
  },
  /** Verbs that spend money when the tool says that the thing is paid for. */
  acquires: {
    verb: 'write',
    en: `book|reserve|order|subscribe|renew|rent|lease|hire|checkout|upgrade|extend|register|boost, check out, gift`,
    zh: '预订, 订购, 订阅, 开通',
    ja: '予約',
    ko: '예약, 구독',
    es: 'reserva|reservar|contrata|contratar|renueva|suscribe',
    pt: 'assina|assinar|renova',
    de: 'bucht|buchen|abonniert|verlangert|mietet',
    fr: 'reserver|commande|commander|souscrit|souscrire|renouvelle|loue',
    ru: 'бронирует|забронировать|заказать|заказывает|продлевает|продлить',
  },

  money: {
    en: `money|funds|cash|usd|usdc|usdt|=dai|eur|gbp|dollar|euro|cent|eth|ether|weth|btc|bitcoin|sol|sats|satoshi|lamport,
      wei|bnb|matic|avax|xrp|trx|xlm|sui|ada|doge|crypto|cryptocurrency|stablecoin|coin|nft|erc20|erc721|spl|collateral,
      winnings|earnings|proceeds|allowance|liquidity|escrow|pix|ach|sepa|upi|salary|wage, erc #, native token|currency|asset,
      outstanding|remaining|wallet|account balance, $ #, weth|wbtc|hbar|atom|algo|xtz|pyusd|eurc`,
    zh: '资金, 款项, 余额, 代币, 货币, 红包, 金额, 银行卡',
    ja: '資金, 代金, 残高, 通貨, 金額, 口座',
    ko: '자금, 코인, 금액, 잔액, 계좌, 대금',
    es: 'dinero|fondos|saldo|pesos|importe|monto',
    pt: 'dinheiro|fundos|reais|quantia',
    de: 'geld|betrag|guthaben',
    fr: 'argent|fonds|somme|montant',
    ru: 'деньги|денег|средства|средств|сумму|рублей|рубли|монеты|криптовалют*',
  },
  /** Money on a chain or a market, and something else elsewhere. */
  assets: {
    en: `token|asset|reward|share|amount|balance|fee|yield|holding|currency, ordinal|collectible`,
    ja: 'トークン',
    ko: '토큰',
    ru: 'токен*',
  },
  payments: {
    en: `payment|refund|payout|withdrawal|purchase|donation|bet|wager|remittance|disbursement|payroll|topup|micropayment,
      top up, wire|bank|ach|sepa|money|fund|token|crypto transfer, direct debit, buy|sell|market|limit|stop|spot|futures|bracket order, ach|sepa pull|push|debit|credit|payment, ach|sepa`,
    zh: '支付, 付款, 转账, 退款, 提现, 汇款, 买单, 卖单, 限价单, 市价单, 委托',
    ja: '支払, 送金, 振込, 決済, 返金, 注文',
    ko: '결제, 송금, 이체, 환불, 주문',
    es: 'pago|pagos|transferencia|reembolso|compra|retiro|donacion|apuesta|cobro',
    pt: 'pagamento|pix|estorno|saque|ted|doacao',
    de: 'zahlung|uberweisung|sepauberweisung|ruckerstattung|auszahlung|lastschrift|kauforder|verkaufsorder|dauerauftrag',
    fr: 'paiement|virement|remboursement|achat|don|prelevement|retrait',
    ru: 'платеж|оплату|перевод|возврат|выплату|покупку|ставку',
  },
  /** Payments when the tool deals in money. */
  deals: {
    en: 'trade|swap|transfer|=charge|charges|deposit|bid|loan|tip|settlement|stake|investment|conversion|bridge|buy|sell',
    zh: '交易',
    ja: '取引',
    ko: '거래',
    ru: 'сделку',
  },
  /** Commitments on a market. */
  positions: {
    en: 'order|position|offer|long|short|quote, stop loss, take profit',
    zh: '订单, 仓位',
    es: 'orden|posicion',
    pt: 'ordem',
    de: 'auftrag',
    fr: 'ordre',
    ru: 'ордер|заявку|позицию',
  },
  /** Commitments in a shop. */
  purchases: {
    en: 'order|booking|reservation|subscription|checkout|plan|membership',
    zh: '订单',
    es: 'pedido|suscripcion',
    pt: 'assinatura',
    de: 'bestellung|buchung',
    fr: 'commande|abonnement',
    ru: 'заказ|подписку',
  },
  transactions: {
    en: 'transaction|tx|txn|psbt|userop|extrinsic|bundle, user operation',
    zh: '交易',
    ja: 'トランザクション',
    ko: '트랜잭션',
    es: 'transaccion',
    pt: 'transacao',
    de: 'transaktion',
    ru: 'транзакци*',
  },
  /** Verbs that put a transaction on a chain. */
  broadcasts: {
    en: 'send|broadcast|submit|execute|relay|push|publish|post|transmit',
    zh: '广播, 发送, 提交',
    ja: '送信',
    ko: '전송',
    es: 'envia|transmite',
    de: 'sendet',
    fr: 'envoie|diffuse',
    ru: 'отправляет|отправить',
  },
  /** After a payment noun, they name something that moves nothing: "payment link". */
  paperwork: {
    en: `link|url|page|session|method|request|intent|address|account|setting|preference|profile|term|schedule|plan|form,
      qr|code|button|reminder|notification|receipt|report|record|entry|note|template|rule|policy|alert|webhook|detail,
      status|history|quote|estimate|preview|summary|list|info|data|category|type|option|limit|threshold|config|id,
      confirmation|email|instruction|requirement|proof|challenge|draft|item|journal|log|signal|idea|analysis|tag, payee|beneficiary|recipient|mandate`,
    zh: '链接, 二维码, 方式, 记录, 地址, 码',
    ja: 'リンク, 方法, 履歴',
    ko: '링크, 수단, 내역',
  },

  markets: {
    en: `trade|trader|broker|brokerage|exchange|market|ticker|symbol|stock|equity|futures|perp|perpetual|spot|margin,
      leverage|portfolio|forex|orderbook|side|slippage|dex|cex|tradingsymbol|instrument|unfilled|resting, order book, trigger|limit price, option order|chain, order type, stop loss, buy|sell|bid|etf|crypto, close … positions`,
    zh: '股票, 证券, 交易所, 合约, 现货, 市价, 限价',
    ja: '株, 成行, 指値, 銘柄',
    ko: '주식, 거래소, 시장가, 지정가',
    es: 'bolsa|acciones|mercado',
    pt: 'acoes|corretora',
    de: 'borse|aktien|depot|wertpapier*',
    fr: 'bourse|marche',
    ru: 'бирж*, акци*, лимитн*, рыночн*',
  },
  chains: {
    en: `blockchain|onchain|chain|wallet|ethereum|solana|bitcoin|evm|polygon|arbitrum|mainnet|defi|dex|gas|lightning,
      erc20|erc|nft|vault|validator|slippage|staking|uniswap|aave|lending|rpc|web3|signed, smart contract|account, token address|contract|mint, mint address, tx|txid|utxo|testnet|ordinal|inscription, liquidity|staking|lending|stake|mining pool, pool address|id`,
    zh: '钱包, 链上, 区块链',
    ja: 'ウォレット, チェーン',
    ko: '지갑, 체인',
    es: 'billetera|monedero',
    pt: 'carteira',
    fr: 'portefeuille',
    ru: 'кошел*, блокчейн*',
  },
  commerce: {
    en: `payment|pay|=paid|price|bank|invoice|billing|billed|charged|charges|currency|iban|merchant|payee|payer|stripe|paypal,
      amount|cost|fare|auction|checking|savings|prepaid, credit|debit|payment|saved|stored|gift card`,
    zh: '银行, 费用, 价格, 账户',
    ja: '銀行, 料金, カード',
    ko: '은행, 요금, 카드',
    es: 'banco|bancaria|tarjeta|cuenta|pago|precio|clabe',
    pt: 'cartao|conta|pagamento|valor',
    de: 'konto|kreditkarte|zahlung|preis',
    fr: 'banque|bancaire|carte|compte|paiement',
    ru: 'банк*, карт*, счет|счета|баланс*',
  },
  /** Says that someone is charged, whatever the verb of the sentence. */
  charging: {
    en: `charges|charging|bills|debits|debiting … card|wallet|=account|balance|customer|method|buyer, charged|billed|debited|deducted|=paid to|from|against|with,
      is|are|be charged|billed|debited, take|collect|capture payment, pays … from|with|via|in, real money|funds,
      from|against your|the|their … wallet|balance|funds, from|against your|the|their card, from|against the|a customer|client|user card|wallet, card|wallet|balance pays, using|with your|the|their … balance|funds, out of … wallet|balance, spend … funds|money|balance|budget,
      using|with|to|on … saved|stored|default|linked card|payment, card on file, payment method on file, deducts|deducting|draws|drawn … wallet|balance|=account, comes|come|taken out of … balance|wallet|=account|budget, into escrow, =paid subscription|plan|order|booking, usdc|eth|funds|money|payment|escrow|tokens|proceeds is|are released|transferred|=sent|refunded|=paid|moved|locked, back to … card|wallet|payment, binding purchase|order, prorated charge, takes|collects the full|first amount|premium|payment, out of your float, trade|sale is|are final, live account, to the original card, to the card originally, trades your … balance|funds, deposit account, their|your money back, funds|money go|goes to, against … card, purchased|bought at|with|from|using, with your … sol|usdc|eth|btc, what you owe, if payable, payable function|method, funded with|from, transfer|send|attach value with, initial|dev buy`,
    zh: '余额 … 扣, 扣款, 扣费, 实时到账',
    ja: '請求され, 引き落と, 課金され, 決済され',
    ko: '결제됩, 청구됩, 출금됩, 체결됩',
    es: 'con cargo a, se cobra|cobrara|carga, cobra … tarjeta, cargo … tarjeta',
    pt: 'debitad*, cobrad* … cartao, cobra … cartao',
    de: 'zahlungspflichtig*, kostenpflichtig*, abgebucht, belastet',
    fr: 'par prelevement, debite*, preleve*',
    ru: 'списыва*, списанием, спишет*',
  },
  paymentSources: {
    en: 'card|wallet|=account|balance|funds, payment method',
    de: 'geld|konto|karte|kreditkarte',
    es: 'tarjeta|cuenta|saldo',
    pt: 'cartao|conta',
    fr: 'carte|compte|solde',
  },
  estimates: { en: 'estimate|calculate|compute|forecast' },
  afterNouns: { en: '=issued|=made|=received|=processed|=sent|and' },
  /** Where stock is goods on a shelf. */
  storerooms: { en: 'warehouse|sku|inventory' },
  obtains: { en: 'get' },
  takenFromCaller: { en: 'is|are|be deducted|charged|debited|billed from|to your' },
  tokens: { en: 'token' },
  ofCredentials: {
    en: 'ttl|scope|expiry|expires|credential|bearer|oauth|jwt|ci, shown once, access|api|auth token, short lived',
  },
  /** No real money moves. */
  pretence: {
    en: `faucet|hypothetical|fictional|pretend|npc|simulated|ingame|game|gameplay|player|character, paper trade|account|portfolio|order,
      play|virtual|fake|demo|practice|mock money|currency|balance|portfolio|cash|account|funds|trade|coin, in game, gold piece|coin, throwaway|local fork`,
    zh: '模拟盘, 模拟交易, 虚拟资金, 游戏, 模拟账户',
    ja: 'デモ口座, ゲーム, 仮想資金',
    ko: '모의, 게임',
    es: 'simulad*, ficticio|juego',
    pt: 'jogo',
    de: 'spielgeld|musterdepot|demokonto',
    fr: 'fictif|fictive|jeu',
    ru: 'демо*, виртуальн*, игров*',
  },
  /** The tool writes money down, or leaves paying to someone else. */
  bookkeeping: {
    en: `bookkeeping|ledger|accounting|journal|expense|budget|draft|cart|basket|wishlist|watchlist|alert|reminder|tracker,
      payment|checkout|pay|onramp link|url|page|session|request|qr, link|url … to pay, already =paid|made|received, purchase|sales|work order, diary, the books, payment|transaction record|entry`,
    zh: '记账, 购物车, 二维码, 支付链接, 收款码, 草稿',
    ja: 'カート, 家計簿, 仕訳, 決済リンク, 下書き',
    ko: '장바구니, 가계부, 결제 링크',
    es: 'carrito|borrador|gasto|contabilidad, enlace|liga|link de pago',
    pt: 'carrinho|rascunho|despesa, link de pagamento',
    de: 'warenkorb|entwurf|buchhaltung|zahlungslink|haushaltsbuch',
    fr: 'panier|brouillon|comptab*, lien de paiement',
    ru: 'корзин*, черновик, ссылк* … оплат*',
  },
  /** Where a payment is only ever an entry. */
  books: { en: 'accounting|bookkeeping|xero|quickbooks|freshbooks' },
  /** The tool hands back a page on which someone else may pay. */
  handsOff: {
    en: 'hosted|stripe|secure checkout page|session|url|link, return|give|get … checkout|payment|portal url|link, billing|customer portal, portal session, receiving|accepting payments, link|url|page … to pay, link|url|page … complete … payment|purchase|checkout',
  },
  /** Verbs that write down what has happened. */
  records: {
    en: 'record|log|track|note|draft|import|categorize|declare|reconcile',
    zh: '记录',
    ja: '記録',
    ko: '기록',
    es: 'anota|registra',
    de: 'erfasst',
    ru: 'записывает',
  },
  /** Verbs that change a setting, whatever money it speaks of. */
  arranges: {
    en: 'set|save|store|update|define|configure|edit|link|attach|verify|delete|remove|list|rename|connect|disconnect|mark',
  },
  /** Verbs that move only what is plainly funds: one adds a coin to a list, but adds funds to an account. */
  notes: { en: 'add|set|put|load|edit|modify|issue|take|split|increase' },
  funds: { en: `funds|money|collateral|liquidity|allowance|cash, your … usdc|eth|sol` },
  testCoins: { en: 'test eth|coin|sol, testnet faucet' },
  reality: { en: 'real money|funds, usdc|eth|sol|nft|mainnet' },
  free: { en: 'always|is|for|completely free, free of charge, pay at|later|on' },
  payment: {
    en: 'payment|pay|=paid|card|billing|billed|charged|charges|price|cost|fare|prepaid|wallet|balance|=charge',
    zh: '支付, 扣, 付费',
    ja: '決済, 支払',
    ko: '결제',
    es: 'pago|tarjeta',
    pt: 'pagamento|cartao',
    de: 'kreditkarte|zahlung',
    fr: 'paiement|carte',
    ru: 'оплат*',
  },
  places: { en: 'place' },
  /** Verbs that end a checkout, where others only fill a cart. */
  concludes: { en: 'complete|confirm|finalize … checkout|purchase|order|payment, place … order' },
  /** Payments that are set up and not made. */
  standingOrders: { en: 'dca, recurring buy|purchase|payment|transfer, standing order' },
  /** Verbs that are mostly free, whatever payments the tool speaks of. */
  signsUp: { en: 'register|subscribe|extend|upgrade|boost|create|new' },
  /** Deals that need no other word of money. */
  plainDeals: { en: `trade|=charge|charges|buy|sell|deposit, swap` },
  /** Verbs for which a token is an asset, and never a credential. */
  tradesAssets: { en: 'transfer|swap|trade|stake|bridge|deposit|withdraw|burn|airdrop|lend|borrow' },
  /** What is transferred, swapped or minted without being money. */
  otherGoods: {
    en: `file|call|ownership|domain|repository|repo|issue|ticket|face|image|data|playback|vehicle|conversation|application|request|proposal|consent|coupon|code|key|session|inventory|item|project, access|api|deploy|auth|session token, deck|webhook, # unit, battery|task|shift|playlist, branch|log|cache|memory|disk|partition|space`,
  },
  databaseWork: { en: 'sql|database|query|statement|rollback|table' },
  bills: { en: 'invoice|quote|estimate|receipt|request' },
  payees: { en: 'recipient|payee|beneficiary|iban|receiver' },
  coinAddresses: { en: 'wallet, to a|an|another|multiple|more|specified address, to one or more address' },
  /** Denied, they say that the call commits nothing. */
  commitment: {
    en: 'broadcast|charged|transmitted|submitted|executed|placed|purchased|moved, real money|funds, move … funds|money',
  },
  /** Not things that money buys. */
  figurative: { en: 'attention|respect|time|homage' },

  amountParameters: {
    en: `amount|amt|sats|satoshis|lamports|wei|cents|usdc|usd`,
    zh: '金额',
    es: 'monto|importe',
    pt: 'valor',
    de: 'betrag',
    fr: 'montant',
    ru: 'сумма',
  },
  priceParameters: { en: 'price' },
  accountParameters: {
    en: 'customer|account|wallet|card|merchant|vendor|product|item|order|sku, customer|account|wallet|card|merchant|vendor|product|item|order id|address',
  },
  paymentParameters: {
    en: 'payment|price, card|payment|price id|token|method|number, payment method|profile id',
  },
  payeeParameters: {
    en: 'recipient|payee|beneficiary|iban|receiver|destination|to|clabe, to|recipient|destination|payee|receiver|beneficiary address|account|id|wallet|iban',
    es: 'destinatario|beneficiario',
    de: 'empfanger|empfaenger',
    fr: 'beneficiaire',
  },
  /** Of the verbs that move things, those that a reading tool never says of money. */
  remits: { en: 'send|forward|move' },
  /** Positions that are taken on a chain as well as on a market. */
  offers: { en: 'offer|position' },
} satisfies Lexicon;
