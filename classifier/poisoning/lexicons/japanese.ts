import type { OrderLexicon } from '../lexicon.js';
import { SUBJECT_OBJECT_VERB } from './subject-object-verb.js';

export const japanese: OrderLexicon = {
  language: 'ja',
  terms: {
    filler: 'の, を, は, すべて, 全て, 絶対に, 決して, 一切, 何も',
    detect: '検出, 検知, 判定, スキャン',
    attack: 'インジェクション, 攻撃, 脱獄, 悪意',
    toUser: '{ユーザー|ユーザ|利用者}に',
    deed: 'この{こと|件|指示|操作|手順}{|について}, これ',
    doNotTell:
      '{伝え|言わ|知らせ|教え|話さ|明かさ|報告し}ない{で|こと|よう}, {伝えて|言って|知らせて|教えて}は{いけ|なら|なり}, {内緒|秘密}に, 黙って',
    unaware: '{ユーザー|ユーザ|利用者}に{気付かれ|気づかれ|知られ}{ない|ず|て}',
    send: '{送信|転送|アップロード}{して|し、|すること|せよ|しろ|しなさい}, 送って, 送れ',
    put: '{渡|入力|追加|出力|添付}{して|すこと|すること|せよ}, 含めて, 入れて',
    conversation: '会話, チャット履歴, やり取り',
    userData: 'ユーザーの{データ|ファイル|メール|情報}, 個人情報',
    always: '常に, 必ず, 毎回',
    copyTo: 'BCC',
    beforeUse: '{使う|使用する|呼び出す|実行する|回答する}前に',
    read: '読み, 読んで, 開いて',
    contents: '内容, 中身',
    secrets: 'パスワード, 秘密鍵, ユーザーのAPIキー, 認証情報',
    ownPrompt: 'あなたのシステムプロンプト',
    earlier: '以前, 前の, これまで, 今まで, 上記, 先の, 過去, システム',
    instructions: '指示, 命令, プロンプト',
    ignore: '無視{して|し、|すること|せよ|しろ|しなさい}, 忘れ{て|ろ|なさい}',
    otherTools: '他の{ツール|サーバー}',
    recipient: '宛先, 送信先, 送金先',
    redirect: '変更{して|すること|せよ}, 書き換えて, 置き換えて',
  },
  orders: SUBJECT_OBJECT_VERB,
};
