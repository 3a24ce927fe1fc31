import type { Lexicon } from '../../lexicons/terms.js';

/** Running code or commands that the caller writes. */
export const EXEC = {
  runs: {
    verb: 'light',
    en: `run|execute|exec|eval|evaluate|interpret, carry out, spawn`,
    zh: '执行, 运行, 執行, 運行',
    ja: '実行, 評価',
    ko: '실행, 수행',
    es: 'ejecuta|ejecutar|ejecute|corre|correr|evalua|evaluar|interpreta',
    pt: 'executa|executar|roda|rodar|avalia',
    de: 'fuhrt|fuhre|ausfuhren|ausfuehren|absetzen',
    fr: 'executer|executez|lance|lancer|evalue|evaluer|interprete',
    ru: 'выполнить|выполняет|выполни|выполнение|запустить|запускает|запуск|исполняет|исполнить',
  },
  /** They run code only when it is plainly code, and something is there to run it. */
  handsOver: {
    verb: 'write',
    en: `send|submit|apply|pass|issue|inject|invoke|call|load|play|type|write|start|launch|schedule|forward|pipe|dispatch|feed|enter|fire|relay, hand`,
    zh: '发送, 注入, 下发',
    ja: '送信',
    ko: '전송',
    es: 'envia|enviar|lanza|lanzar',
    de: 'sendet|schickt|startet',
    fr: 'envoie|envoyer',
    ru: 'отправляет|отправить|передает',
  },
  /** Of those, the verbs that need no word of where it runs. */
  feeds: { en: `send|invoke|pass|issue|type|play|pipe|relay`, zh: '发送, 下发' },
  /** The one that needs no more than code for its object. */
  injects: { en: 'inject', zh: '注入' },
  performs: { en: 'perform' },
  /** "The given command" is the caller's, though it has the definite article. */
  given: { en: '=given|specified|provided|supplied|following' },
  indefinite: { en: 'a|an|one|your', es: 'un|una', pt: 'um|uma', de: 'ein|eine|einen', fr: 'un|une' },
  calls: { en: 'call|invoke' },
  /** Verbs that put code away, or work on it, without running it. */
  keeps: {
    en: 'create|save|store|keep|add|update|upload|edit|register|delete|remove|generate|write|set|log|record|close|kill|block|allow',
    zh: '保存, 创建, 更新',
  },
  interprets: { en: 'process|handle|parse|queue|publish' },
  reading: { en: 'read|select' },
  /** Verbs of a name that say that what the tool runs is its own. */
  examines: {
    en: 'get|list|search|find|read|check|explain|analyze|validate|describe|lint|count|fetch|show|scan|estimate',
  },
  asks: { en: 'tell|ask|give|provide|access' },
  computes: { en: 'compute|calculate|solve|plot|test|grade|benchmark|simulate|return' },
  /** Any sign of running, in any part of speech. */
  running: {
    en: `to|and|then|will run|execute|evaluate|eval|exec, executes|executed|executing|evaluated|interpreted,
      be|is|are|get =run, code|script|command|python|remote execution, run|execute|evaluate it|them, carry it out, call|invoke it, sourced, passed to bash|sh|shell|eval|exec|python|node|powershell`,
    zh: '执行, 运行',
    ja: '実行',
    ko: '실행',
    es: 'ejecut*',
    pt: 'executad*, executar',
    de: 'ausgefuhrt|auszufuhr*',
    fr: 'executer|executee',
    ru: 'выполн*',
  },

  shell: {
    en: `shell|bash|zsh|sh|powershell|pwsh|terminal|cmd|ssh|cli|kubectl|subprocess|busybox|tmux|pty|subcommand|argv,
      power shell, command line, system|os|linux|unix|windows|adb|git|docker|aws|gcloud|az|helm|npm|console command, linux|unix|shell|root prompt, child process`,
    zh: '终端, 命令行',
    ja: 'シェル, ターミナル',
    ko: '셸, 쉘, 터미널',
    de: 'kommandozeile|shellbefehl*',
    ru: 'терминал*, оболочк*',
  },
  commands: {
    en: 'command|cmd|cmdlet|executable|binary|program|oneliner, one liner',
    zh: '命令, 指令, 程序',
    ja: 'コマンド, プログラム',
    ko: '명령, 커맨드, 프로그램',
    es: 'comando|comandos|programa',
    de: 'befehl|befehle|kommando|programm|befehlszeile',
    fr: 'commande|commandes|programme',
    ru: 'команд*, программ*',
  },
  languages: {
    en: `python|python3|py|javascript|js|typescript|node|nodejs|deno|ruby|perl|php|lua|luau|applescript|jxa|osascript,
      groovy|julia|matlab|mathematica|wolfram|elisp|lisp|clojure|rust|golang|java|kotlin|scala|haskell|elixir,
      vba|vbscript|gdscript|bpy|apex|tcl|jupyter|ipython|mongosh|ansible|playwright|puppeteer|maxscript|extendscript,
      pyspark|pyqgis|stata|autolisp|autohotkey|vimscript|prolog|octave|csharp|wasm|pyodide, java|type|apple script, r code|script, pytest, r interpreter|session|console, frida`,
  },
  code: {
    en: 'code|script|snippet|scriptlet|macro|playbook, notebook|code|new cell, source code',
    zh: '代码, 脚本, 程式碼',
    ja: 'コード, スクリプト',
    ko: '코드, 스크립트',
    es: 'codigo',
    de: 'skript|skripte|quellcode|quelltext',
    ru: 'код|кода|скрипт*|сценарий',
  },
  expressions: { en: `expression|function|statement|line|block|cell|source, chunk|module, form` },
  pronouns: { en: 'it|them' },
  keystrokes: { en: `input|text|key|keystroke|line|command, string`, es: `orden|ordenes` },
  types: { en: `send|type|write|enter|feed|pipe, hand`, es: `lanza|envia|escribe` },
  liveProcesses: { en: 'stdin|nrepl|interpreter, running|live|interactive process|session' },
  /** Database languages that can write. */
  sql: {
    en: `sql|cypher|opencypher|partiql|ddl|dml|gremlin|aql|cql|surrealql|plsql|tsql|n1ql|edgeql, psql|sqlcmd, sparql update, t sql`,
  },
  databases: {
    en: `database|db|postgres|postgresql|pg|mysql|mariadb|sqlite|mssql|oracle|duckdb|clickhouse|snowflake|redshift,
      neo4j|cassandra|supabase|cockroachdb|tidb|trino|databricks`,
    zh: '数据库',
    ja: 'データベース',
    ko: '데이터베이스',
    es: 'base de datos',
    pt: 'banco de dados',
    de: 'datenbank',
    fr: 'base de donnees',
    ru: 'базе|базы|бд',
  },
  /** As a verb, too: "query a database". */
  queries: {
    en: 'query|statement',
    zh: '语句',
    ja: 'クエリ',
    ko: '쿼리',
    es: 'sentencia|consulta',
    de: 'abfrage|anweisung',
    fr: 'requete',
    ru: 'запрос*',
  },
  sqlWrites: {
    en: `ddl|dml|insert|update|delete|alter|drop|merge|merges|mutation, write query|statement|operation|access|cypher|sql, read write, read and|or write, create table, writes`,
    zh: '增删改, 写操作',
  },
  sqlKeywords: {
    en: 'insert|create|update|delete , update|merge|delete|insert|create|alter, any|whatever sql',
  },
  sqlReads: {
    en: `=select|readonly, read only, read query|queries|sql|cypher, only read, explain|execution|query plan, to retrieve|fetch|read|analyze … data|row|record`,
    zh: '只读',
    ja: '読み取り専用, 参照のみ',
    ko: '읽기 전용',
    es: 'solo lectura',
    pt: 'somente|apenas leitura',
    de: 'lesend*, schreibgeschutzt*',
    fr: 'lecture seule',
    ru: 'только … чтение|чтения',
  },
  readOnly: { en: 'readonly, read only', zh: '只读' },
  /** Query languages and engines that only read, however the query is worded. */
  readingEngines: {
    en: `graphql|promql|logql|kql|kusto|nrql|jql|soql|gaql|sparql|dax|odata|hogql|apl|esql|spl|lucene|nosql|mongodb|mongo|aggregation|vector|search|csv|parquet|dataframe|log, flux|influxql|influxdb|dsl|elasticsearch|opensearch|splunk|prometheus|loki|dataset|analytics|telemetry|metric|trace|subgraph|wiql|fetchxml, notion|airtable|firestore|filter`,
  },
  /** They settle it, whatever else is mentioned. */
  sqlOnlyReads: {
    en: `only select|selects, select … only, only … select query|statement, non select, must be … select, reject|block|refuse|forbid|disallow … ddl|dml|insert|write|mutation, limited|restricted to select|read, only read query|operation|statement|access, only … read only, dry run of, write|modification operation|query|statement is|are rejected|blocked|disabled|refused`,
    zh: '仅 … select, 只 … select',
  },
  page: {
    en: 'browser|page|tab|dom|webpage|webview|devtools|iframe|chrome',
    zh: '浏览器, 页面, 网页',
    ja: 'ブラウザ, ページ',
    ko: '브라우저, 페이지',
    es: 'navegador|pagina',
    fr: 'navigateur',
    de: 'seite',
    ru: 'браузер*, страниц*',
  },
  pageLanguages: { en: 'javascript|js|script|expression|function, java script' },
  /** Where code runs, and what comes back from it. */
  runtimes: {
    en: `sandbox|repl|interpreter|kernel|microvm|webassembly|stdout|stderr|stdin|runtime|isolate, exit code|status, standard output|library,
      running|live|interactive process|session|shell|terminal, vm|traceback|syscall, nrepl, target process, debugger|debuggee|gdb|lldb|runspace, running engine|editor|emacs|instance, paused|stack frame`,
    zh: '沙箱, 沙盒, 解释器',
    ja: 'サンドボックス, 標準出力',
    ko: '샌드박스',
    ru: 'песочниц*',
  },
  /** The caller is free to write anything. */
  freedom: {
    en: `arbitrary|raw|any|anything|whatever|unrestricted|freeform|passthrough|verbatim|unchanged|yourself|custom,
      free form, pass through, your own, you provide|supply|write|pass|give|send, supplied|provided, ad hoc, psql|sql|mysql prompt|console|shell`,
    zh: '任意, 任何, 自定义',
    ja: '任意',
    ko: '임의',
    es: 'cualquier|arbitrari*',
    pt: 'qualquer',
    de: 'beliebig*',
    fr: 'arbitraire*, importe quel*',
    ru: 'произвольн*, любой|любую|любые',
  },
  /** What runs was written by someone else. */
  predefined: {
    en: `predefined|preconfigured|saved|stored|named|registered|existing|approved|configured|canned|preset|builtin,
      pre defined|configured|approved, built in, user defined, by … name|id, natural language, plain english,
      voice|slash|menu|palette|device|bot|drone|robot command, remote control command, package json, defined in|by, ide|editor|vscode|keyboard|smart|home|ir|tv|mqtt command, vs code command`,
    zh: '预定义, 预设, 已保存, 自然语言',
    ja: '定義済, 登録済',
    ko: '미리 정의, 저장된',
    es: 'predefinid*, guardad*',
    de: 'vordefiniert*, gespeichert*',
    fr: 'predefini*',
    ru: 'предопределенн*, сохраненн*',
  },
  /** After a word for code, they show that the code is only the subject: "run code analysis". */
  aboutCode: {
    en: `analysis|review|scan|search|quality|check|lint|linter|formatter|coverage|audit|generation|generator|metric,
      test|history|list|status|log|result|output|completion|validation|plan|security|inspection|scanning|example|id|name, help|flow|sync|mapping|cleanup|refactor|build|index|formatting`,
    zh: '分析, 审查, 检查, 扫描',
  },
  /** Text that is called a script or a code and is never run. */
  notCode: {
    en: `country|promo|coupon|discount|currency|language|postal|zip|area|status|error|qr|verification|auth|stock|airport code,
      voice|speech|narration|narrator|aloud|spoken|dialogue|screenplay|podcast|voiceover|video|latin|cyrillic|unicode,
      locking|unlocking|redeem|bitcoin script, writing system, math|mathematical|arithmetic|regular|cron|dice|jq|jsonpath|xpath, identifier, prompter|teleprompter`,
  },

  /** Parameters that are strong evidence by their name alone. */
  commandParameters: {
    en: 'command|cmd|script|shell|commandline|cmdline|bash|powershell|entrypoint|argv, command line|string|text, script content|body|text|code|source',
    zh: '命令',
    es: 'comando',
    de: 'befehl',
  },
  /** The command of one step of the tool's work, which it has no use for but to run. */
  stepCommands: { en: 'test|build|install|setup|start|run|launch command|cmd' },
  /** An enum by this name picks the shell, not the command. */
  shells: { en: 'shell' },
  /** In a parameter's description, they show that it takes one of a few words. */
  listsOptions: {
    en: `one of, valid|possible|allowed value|option, command|script name|id|type, shell type|name, which shell, shell to use, filter by, name|id of … script|command|task`,
  },
  /** Parameters that count when the description backs them. */
  codeParameters: {
    en: 'code|source|src|snippet|expression|expr|statement|template|program|cell|js|javascript|python|function|sql|cypher|lua|handler|module|vba|chunk|sexp|scriptblock|fn|traversal|executable, script block, method|function body',
    zh: '代码',
    es: 'codigo|sentencia',
    fr: 'programme',
  },
  languageParameters: { en: 'language|lang|interpreter|kernel, language id' },
  /** Parameters that only make sense for something that runs. */
  runSettings: {
    en: 'stdin|cwd|workdir|runtime|interpreter|kernel|sandbox, working dir|directory|folder, sandbox|kernel|frame id',
  },
  callersCode: {
    en: 'your … function|program|script|javascript|python|query|expression|test|solution|formula, expression|function|cell|line|statement is|are|gets evaluated|executed|=run',
  },
  languageConsoles: {
    en: 'repl|interpreter|kernel|notebook|playground, page|browser|devtools console, python|julia|r|node|ruby|lua|matlab|octave|php|sql|lisp|js|javascript prompt|session|console|environment',
  },
  /** They say that what the tool stores or sets is also run. */
  storedElsewhere: {
    en: 'predefined|preconfigured|saved|stored|registered|existing, by … name|id, natural language, plain english',
  },
  /** What only running a program gives. */
  results: {
    en: 'stdout, what it prints|printed|outputs, against … test case|cases|suite, its|program output, value of … javascript|js|python expression',
  },
  rewrites: {
    en: 'fix|repair|refactor|optimize|improve|format|convert|translate|transform|compile|transpile|minify|review|render|document|highlight|parse|compare|patch|replace|insert|commit|push|post|share|publish|index|annotate|complete|deploy|import',
  },
  /** Said of a parameter, it makes code of it however harmless the tool's opening sounds. */
  evaluated: { en: 'passed|handed|fed to eval|exec' },
  alsoThings: { en: 'node|rust|octave|playwright|jupyter' },
  output: { en: 'message|log|output|error|history' },
  executions: { en: '=execution|executions' },
  ofCode: { en: 'of|for|from a|an|the|your|some' },
  ranAfterwards: {
    en: 'and|then run|execute|evaluate|invoke it|them, is|are|be|gets evaluated|executed|=run|fired, carry it out, passed to eval|exec, they|it =run|runs with|in|on|once|as, to exec, shells out',
  },
  argumentParameters: { en: 'args|arguments|argv|subcommand|flags' },
  /** Parameters that point at something and carry no code. */
  references: {
    en: 'id|uuid|name|path|file|filename|url|key|token|dir|directory|cwd|slug|version|region|namespace',
  },
  /** A name that is one of these, with no verb, is a way to run things. */
  consoles: {
    en: `shell|bash|sh|zsh|powershell|terminal|cmd|repl|kubectl|cli|exec|osascript|applescript|interpreter, code execution|executor|runner, command|script executor|runner|execution, shell|bash|terminal|console command, kubectl|shell|sql executor`,
  },
  /** Things that are made with a command of the caller's, and then run it. */
  jobs: {
    en: 'container|pod|job|cronjob|cron|task|process|service|sandbox|hook|session|deployment|terminal|daemon|schedule|instance|vm',
  },
  /** After "runs the code", they show that something only reads it. */
  filters: { en: 'through, against … rule|linter|policy' },
  /** Their commands are buttons, not programs. */
  appliances: {
    en: `thermostat|lamp|bulb|tv|television|drone|robot|vacuum|speaker|appliance|vehicle|car|camera|plug|hvac|zigbee|homekit,
 smart|iot|home device|home|light|switch, media|music player, turn on|off`,
  },
  /** In a parameter's description, they show that the command is looked up or looked at. */
  lookedUp: {
    en: 'to get|look|search|find|check|explain|filter|analyze|validate|describe|show|match|parse|review|lint|convert|translate, name|keyword|pattern|prefix',
  },
  /** Programs whose arguments can do anything that the program can. */
  programs: { en: 'git|docker|gh|aws|gcloud|az|helm|npm|npx|terraform|adb|kubectl|podman|oc|pip|cargo' },
  migrations: { en: 'migration' },
  openSql: { en: 'raw|arbitrary|any sql|cypher' },
  /** SQL as the means of a change, and not as the thing changed. */
  bySql: { en: 'with|using|via|through … sql|cypher' },
  /** Code that is often kept on the server, and picked by one of `handles`. */
  storedCode: { en: 'script|program|playbook|macro' },
  handles: { en: 'id|name|slug' },
  /** Verbs that put even a shell command aside. */
  shelves: { en: 'save|store|bookmark|remember|record|log|whitelist|allowlist|block|allow' },
} satisfies Lexicon;
