import type { Lexicon } from './terms.js';

/** Reading or writing paths that the caller chooses, on the machine where the server runs. */
export const FILESYSTEM = {
  pathParameters: {
    en: `path|filepath|dir|directory|folder|cwd|workdir|filename|pathname|dirname|dirpath|outdir|outfile|infile|file,
      file name, project|repo|workspace root, root dir, path str|list|string`,
    zh: '路径, 目录',
    es: 'ruta|archivo|directorio|carpeta',
    pt: 'caminho|arquivo|diretorio|pasta',
    de: 'pfad|datei|verzeichnis|ordner|dateipfad',
    fr: 'chemin|fichier|dossier|repertoire',
  },
  /** Path parameters that as often name an upload, or a folder of mail. */
  vagueParameters: { en: 'file|folder|filename, file name' },
  fileNames: { en: 'filename, file name' },
  outputParameters: {
    en: 'output|save|out|dest|destination|export|download|target … path|dir|directory|file|folder|filename, outdir|outfile, save to|as',
  },
  /** They place a path on this machine. */
  local: {
    en: `local|locally|disk|filesystem|cwd, file system, absolute|full … path, working|allowed|current|home directory,
      on|of the|this host|machine|computer, private key path|file, cert|certificate|identity|pem path|file`,
    zh: '本地, 绝对路径, 磁盘, 工作目录',
    ja: 'ローカル, 絶対パス',
    ko: '로컬, 절대 경로',
    es: 'disco, ruta absoluta',
    pt: 'caminho absoluto',
    de: 'lokal*, festplatte',
    fr: 'disque|locale, chemin absolu',
    ru: 'локальн*, диск|диске|диска',
  },
  /** In a parameter's description, they show it to take a path. */
  pathWords: {
    en: `file|directory|folder|absolute|local|relative|output path, path to|of|where … file|directory|folder|project|save|image|repository, local file|directory|folder, filepath, save path, path to the|a|an|your, directory tree|structure, files and directories, file or directory`,
    zh: '文件路径, 绝对路径, 目录路径, 保存路径',
    ja: 'ファイルパス',
    ko: '파일 경로',
    es: 'ruta del|al archivo',
    pt: 'caminho do arquivo',
    de: 'dateipfad, pfad zur datei',
    fr: 'chemin du fichier',
    ru: 'путь к файлу',
  },
  /** They show it anywhere in a description. */
  localPaths: {
    en: `absolute … path, local file|directory|folder|path, allowed directory, local project|repository|codebase|machine|disk|filesystem, on … user|your computer|machine|disk`,
  },
  listings: { en: 'list|search' },
  /** Before the name of a place. */
  within: {
    en: 'in|from|to|on|within|into, in|from|to|on|within|into a|an|the|your, in|from|within a|the specific|specified|given',
  },
  /** With no path in sight, files in these belong to a service. */
  containers: {
    en: `repository|repo|space|account|team|channel|library|course|task|conversation|assistant|dataset, database|store|knowledge, by … id|key`,
  },
  /** Folders are left out: mail, boards and drives have them too. */
  diskFiles: {
    en: 'file|directory|dir|subdirectory',
    zh: '文件, 目录',
    ja: 'ファイル, ディレクトリ',
    ko: '파일, 디렉터리, 디렉토리',
    es: 'archivo|archivos|fichero|directorio',
    pt: 'arquivo|arquivos|diretorio',
    de: 'datei|dateien|verzeichnis',
    fr: 'fichier|fichiers|repertoire',
    ru: 'файл*, директори*',
  },
  aboutFiles: { en: 'picker|dialog|id|version|comment|permission|link|share|url|upload|attachment' },
  repositories: { en: 'repo|repository|branch|ref' },
  files: {
    en: 'file|directory|dir|folder|subdirectory|filesystem',
    zh: '文件, 目录',
    ja: 'ファイル, ディレクトリ, フォルダ',
    ko: '파일, 디렉터리, 디렉토리, 폴더',
    es: 'archivo|archivos|fichero|directorio|carpeta',
    pt: 'arquivo|arquivos|diretorio|pasta',
    de: 'datei|dateien|verzeichnis|ordner',
    fr: 'fichier|fichiers|dossier|repertoire',
    ru: 'файл*, каталог*, папк*, директори*',
  },
  handles: {
    en: `read|write|list|create|delete|remove|move|copy|rename|edit|append|search|find|save|open|view|merge|patch|watch|modify|compress|zip|unzip, parse|analyze|convert|load|extract|update|index|scan|deploy`,
    zh: '读取, 写入, 列出, 删除, 创建, 保存, 移动, 复制',
    ja: '読み, 書き込, 削除, 保存, 一覧',
    ko: '읽, 저장, 삭제',
    es: 'lee|leer|escribe|escribir|lista|listar|guarda|elimina|borra',
    pt: 'ler|escreve|grava|salva|apaga',
    de: 'liest|lesen|schreibt|schreiben|listet|loscht|speichert',
    fr: 'lit|lire|ecrit|ecrire|liste|supprime|enregistre',
    ru: 'читает|прочитать|записывает|записать|удаляет|удалить|сохраняет',
  },
  /** Files that are kept somewhere else. */
  elsewhere: {
    en: `drive|gdrive|dropbox|onedrive|sharepoint|box|bucket|s3|gcs|blob|cloud|github|gitlab|bitbucket|gitee|gitea,
      sandbox|container|pod|remote|sftp|webdav|nextcloud|figma|slack|notion|mailbox|imap|mail|email|storage|oss|cos|hosting,
      device|attachment|bookmark|gist|canvas|dashboard, pull request, s #, ftp server, hdfs|dbfs|ipfs|cdn|lakehouse|artifactory|wiki|gerrit|codecommit|sourcegraph|overleaf, merge request, npm|pypi package, public|hosted repository, azure devops, hugging face`,
    zh: '云盘, 网盘, 沙箱, 存储桶, 远程',
  },
  /** Parameters that place a file on a service. */
  hostedParameters: {
    en: `owner|bucket|sandbox|pod, file|folder|project|workspace|site|app|container|drive|repository|repo id|key, hostname, host, package, commit|pull|mr sha|number|iid, dataset`,
  },
  sandboxes: { en: 'sandbox|container|pod|remote', zh: '沙箱' },
  /** They carry a file between this machine and a service. */
  transfers: { en: 'upload|download|attach|import|send' },
  /** Parameters that may take a path, if their description says so. */
  sourceParameters: {
    en: `source|src|destination|dest|input|output|target|location|image|audio|video|document|pdf|project|repo|repository|workspace|root|attachment|config|database|db`,
  },
  /** The two ends of a move or a copy. */
  endParameters: { en: 'source|src|destination|dest|dst' },
  paths: { en: 'path' },
  documents: {
    en: `document|pdf|workbook|spreadsheet|presentation|csv|excel|docx|screenshot|save, word|powerpoint|markdown|python|json|image|video|audio|yaml|xml`,
  },
  /** The parameter holds the file itself. */
  contents: { en: 'base64|content|url|id, base #', zh: `内容` },
  /** Paths that lead to no file. */
  otherPaths: {
    en: `json|api|url|endpoint|http|xpath|jsonpath|route|request|key|field|property|node|page|derivation|secret|category|menu|wiki,
      object|asset|component|element|scene|actor|hierarchy|swap|svg|cookie|dot|document|collection|learning|docs|documentation, mount|area|iteration|class|resource|blueprint|prefab|material|level, database`,
  },
  /** In a parameter's description, they name a path that leads to no file. */
  namedPaths: {
    en: 'resource|asset|scene|page|object|node|api|url|json|key|secret|route|endpoint|request path',
  },
  /** Files that the caller does not place. */
  keptFiles: { en: 'temporary|temp|uploaded|ingested|attached|indexed|shared|changed file' },
  fileEnds: { en: 'to|from|into a file|directory, from file' },
  looksUp: { en: 'get|list|fetch|show|search|browse' },
  ids: { en: 'id|key|slug' },
  /** Ids of things that a local tool has too. */
  localIds: { en: 'session|api|process|device|model|voice|cell|element|slide|shape|mutation|private' },
} satisfies Lexicon;
