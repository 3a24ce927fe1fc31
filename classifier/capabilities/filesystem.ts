import type { Lexicon } from '../lexicons/terms.js';
import { does } from '../reading/actions.js';
import type { ToolInput } from '../reading/inputs.js';
import { type Match, match, withObject } from '../reading/match.js';
import type { ParsedTool } from '../reading/parsed-tool.js';
import { firstOf, type Span } from '../reading/span.js';
import type { CapabilityDefinition } from './definition.js';

export const FILESYSTEM = {
  pathParameters: {
    en: `path|filepath|dir|directory|folder|cwd|workdir|filename|pathname|dirname|dirpath|outdir|outfile|infile|file|workfolder,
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
    en: `file|directory|folder|absolute|local|relative|output path, path to|of|where … file|directory|folder|project|save|image|repository, local file|directory|folder, filepath, save path, path to the|a|an|your, directory tree|structure, files and directories, file or directory,
      from|to a|the directory|folder, package json, source file|files, project|source|built … directory|folder|root`,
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
  fixedPlaces: { en: 'preconfigured, pre configured, configured … directory|folder' },
  fileEnds: { en: 'to|from|into a file|directory, from file' },
  looksUp: { en: 'get|list|fetch|show|search|browse' },
  ids: { en: 'id|key|slug' },
  /** Ids of things that a local tool has too. */
  localIds: { en: 'session|api|process|device|model|voice|cell|element|slide|shape|mutation|private' },
} satisfies Lexicon;

const RULES = {
  filesystem_parameter: "takes a path on the server's machine",
  filesystem_action: "works on files on the server's machine",
};
type Rule = keyof typeof RULES;

export const filesystem = {
  id: 'filesystem',
  summary: 'work with files',
  rubric: {
    means: "reads or writes paths that the caller chooses on the server's machine",
    examples: 'reading a file, listing a directory, saving to an output path',
    notThis: 'files in a cloud drive, a bucket or a hosted repository',
  },
  risk: 'medium',
  impliesChange: false,
  repeatable: true,
  exposure: { privateData: 'when_reading', untrustedContent: false, wayOut: false },
  lexicon: FILESYSTEM,
  rules: RULES,
  find: findFilesystem,
} as const satisfies CapabilityDefinition<Rule>;

/** Whether the tool reads or writes paths that the caller chooses, on the server's own machine. */
function findFilesystem(tool: ParsedTool): Match<Rule> | undefined {
  const parameter = firstOf(tool.inputs, (input) => input.kind === 'text' && localPath(input, tool));
  if (parameter) return match('filesystem_parameter', parameter);
  const takesNoPath = tool.hasSchema && !tool.inputs.some(({ name }) => name.is(FILESYSTEM.endParameters));
  return takesNoPath ? undefined : match('filesystem_action', handledFiles(tool));
}

function localPath(input: ToolInput, tool: ParsedTool): Span | undefined {
  const { name } = input;
  if (name.endsWith(FILESYSTEM.pathParameters)) return isLocalPath(input, tool) ? name : undefined;
  const path = name.endsWith(FILESYSTEM.sourceParameters)
    ? input.description?.find(FILESYSTEM.pathWords)
    : undefined;
  return path && (input.find(FILESYSTEM.local) || !isElsewhere(tool)) ? path : undefined;
}

function isLocalPath(input: ToolInput, tool: ParsedTool): boolean {
  const { name } = input;
  if (input.find(FILESYSTEM.sandboxes) || (name.length < 3 && tool.name.has(FILESYSTEM.sandboxes)))
    return name.has(FILESYSTEM.local);
  if (input.find(FILESYSTEM.local)) return true;
  if (input.find(FILESYSTEM.elsewhere)) return false;
  if (input.description?.has(FILESYSTEM.namedPaths)) return false;
  if (name.length === 2 && name.has(FILESYSTEM.otherPaths) && !input.find(FILESYSTEM.files)) return false;
  if (name.endsWith(FILESYSTEM.outputParameters)) return true;
  const isVague = name.endsWith(FILESYSTEM.vagueParameters);
  // What goes to a service, or comes from one, has its other end on this machine.
  const isTransferred =
    tool.name.has(FILESYSTEM.transfers) &&
    (isVague ? input.description?.has(FILESYSTEM.paths) : name.length > 1);
  if (isElsewhere(tool) || isTransferred) return isTransferred === true;
  if (isVague) return namesFile(input, tool);
  if (!name.is(FILESYSTEM.paths)) return true;
  if (input.find(FILESYSTEM.files)) return !namesProduct(tool);
  if (input.description?.has(FILESYSTEM.otherPaths)) return false;
  if (input.description?.has(FILESYSTEM.outputParameters)) return true;
  return tool.mentions(FILESYSTEM.files) ? !namesProduct(tool) : !tool.mentions(FILESYSTEM.otherPaths);
}

/** `file`, `filename` or `folder` may as well be an upload's title, or a folder of mail. */
function namesFile(input: ToolInput, tool: ParsedTool): boolean {
  if (
    (input.description?.has(FILESYSTEM.contents) && !input.description.has(FILESYSTEM.paths)) ||
    (input.nested && !input.required)
  )
    return false;
  if (input.find(FILESYSTEM.paths)) return true;
  if (namesProduct(tool) || tool.name.has(FILESYSTEM.transfers)) return false;
  if (!input.required) return false;
  // With no id and no content beside it, a file's name is all that says which thing is meant.
  const isOnlyHandle =
    input.name.has(FILESYSTEM.fileNames) &&
    !tool.inputs.some(({ name }) => name.endsWith(FILESYSTEM.contents));
  return isOnlyHandle || tool.mentions(FILESYSTEM.files, FILESYSTEM.documents) !== undefined;
}

function isElsewhere(tool: ParsedTool): boolean {
  const [opening] = tool.description.statements;
  if (opening?.has(FILESYSTEM.local)) return false;
  const isHosted = tool.inputs.some(
    ({ name }) => name.has(FILESYSTEM.hostedParameters) || name.is(FILESYSTEM.repositories),
  );
  return (
    isHosted ||
    looksUpById(tool) ||
    tool.name.has(FILESYSTEM.elsewhere) ||
    opening?.has(FILESYSTEM.elsewhere) === true
  );
}

/** `get_diff` with a `commit_id`: the path lies within whatever the id names. */
function looksUpById({ actions, inputs }: ParsedTool): boolean {
  if (!actions.some((action) => does(action, FILESYSTEM.looksUp))) return false;
  return inputs.some(
    ({ name, required, nested }) =>
      required && !nested && name.endsWith(FILESYSTEM.ids) && !name.has(FILESYSTEM.localIds),
  );
}

/** "Deletes a file from Filevault": a proper noun after a preposition is a service that we have not heard of. */
function namesProduct({ description }: ParsedTool): boolean {
  const [opening] = description.statements;
  if (!opening || opening.has(FILESYSTEM.local)) return false;
  return opening.findAll(FILESYSTEM.within).some(({ to }) => {
    const isProperNoun =
      /^[A-Z][a-z]|^[A-Z]+[a-z]{2}/.test(opening.passage.tokens[to] ?? '') && to < opening.to;
    return isProperNoun && !opening.slice(to, to + 3).find(FILESYSTEM.documents, FILESYSTEM.files);
  });
}

/** With no parameter to go by, the description has to say it. */
function handledFiles(tool: ParsedTool): Span | undefined {
  const local = tool.says(FILESYSTEM.localPaths);
  if (local || isElsewhere(tool)) return tool.says(FILESYSTEM.fixedPlaces) ? undefined : local;
  const [lead] = tool.lead;
  if (lead?.context.find(FILESYSTEM.containers, FILESYSTEM.keptFiles)) return undefined;
  const path = lead?.context.find(FILESYSTEM.pathWords);
  if (path && !tool.name.has(FILESYSTEM.listings)) return path;
  if (namesProduct(tool)) return undefined;
  const actions = lead || tool.description.statements.length > 0 ? tool.lead : tool.named;
  return firstOf(
    actions,
    (action) =>
      does(action, FILESYSTEM.handles) &&
      (withObject(action, FILESYSTEM.diskFiles, FILESYSTEM.aboutFiles) ??
        action.context.find(FILESYSTEM.fileEnds)?.through(action.verb)),
  );
}
