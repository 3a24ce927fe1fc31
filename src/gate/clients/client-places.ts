import { readdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Environment } from '../../net/index.js';
import { homeOf } from '../launch/variables.js';

export type ClientName =
  | 'Claude Desktop'
  | 'Claude Code'
  | 'Cursor'
  | 'VS Code'
  | 'Windsurf'
  | 'Gemini CLI'
  | 'Codex'
  | 'Zed'
  | 'Cline'
  | 'OpenCode';

export interface ClientPlace {
  readonly client: ClientName;
  readonly path: string;
}

const OPENCODE_FILES = ['opencode.json', 'opencode.jsonc'];
const CLINE_FILE = 'settings/cline_mcp_settings.json';

const PROJECT_FILES: readonly (readonly [ClientName, string])[] = [
  ['Claude Code', '.mcp.json'],
  ['Cursor', '.cursor/mcp.json'],
  ['VS Code', '.vscode/mcp.json'],
  ['VS Code', '.vscode/settings.json'],
  ['Gemini CLI', '.gemini/settings.json'],
  ['Codex', '.codex/config.toml'],
  ['Windsurf', '.devin/mcp_config.json'],
  ['Windsurf', '.devin/mcp_config.local.json'],
  ['Zed', '.zed/settings.json'],
  ['OpenCode', 'opencode.json'],
  ['OpenCode', 'opencode.jsonc'],
  ['OpenCode', '.opencode/opencode.json'],
  ['OpenCode', '.opencode/opencode.jsonc'],
];

const CLIENT_BY_ENDING: readonly (readonly [ClientName, string])[] = [
  ...PROJECT_FILES,
  ['Claude Desktop', 'claude_desktop_config.json'],
  ['Claude Code', '.claude.json'],
  ['Claude Code', 'managed-mcp.json'],
  ['Gemini CLI', 'gemini-cli/settings.json'],
  ['Gemini CLI', 'GeminiCli/settings.json'],
  ['VS Code', 'User/mcp.json'],
  ['VS Code', 'User/settings.json'],
  ['Windsurf', 'mcp_config.json'],
  ['Zed', 'zed/settings.json'],
  ['Zed', 'Zed/settings.json'],
  ['Cline', 'cline_mcp_settings.json'],
];

/** Where clients keep their servers: the project's files, then the user's. */
export function clientPlaces(env: Environment, cwd: string): ClientPlace[] {
  const inProject = PROJECT_FILES.map(([client, path]) => ({ client, path: join(cwd, path) }));
  return [...new Map([...inProject, ...userPlaces(env)].map((place) => [place.path, place])).values()];
}

export function clientOf(path: string, env: Environment): ClientName | undefined {
  const whole = resolve(path).replaceAll('\\', '/');
  const byName = CLIENT_BY_ENDING.find(([, ending]) => whole.endsWith(`/${ending}`))?.[0];
  return byName ?? userPlaceAt(path, env)?.client;
}

export function userPlaceAt(path: string, env: Environment): ClientPlace | undefined {
  return userPlaces(env).find((place) => place.path === resolve(path));
}

/** The folder that a client has open when it reads this file. For a user's own file, that is `cwd`. */
export function workspaceOf(path: string, env: Environment, cwd: string): string {
  if (userPlaceAt(path, env)) return cwd;
  const folder = dirname(resolve(path));
  return /^\.(?:cursor|vscode|gemini|codex|devin|zed|opencode|devcontainer)$/.test(basename(folder))
    ? dirname(folder)
    : folder;
}

/** Lists the paths of all operating systems. Those of another system just won't exist. */
export function userPlaces(env: Environment): ClientPlace[] {
  const home = homeOf(env);
  const dotConfig = env.XDG_CONFIG_HOME || join(home, '.config');
  const appData = env.APPDATA || join(home, 'AppData', 'Roaming');
  const settingsFolders = [dotConfig, join(home, 'Library', 'Application Support'), appData];
  const clineData = env.CLINE_DATA_DIR || join(env.CLINE_DIR || join(home, '.cline'), 'data');
  const packages = join(env.LOCALAPPDATA || join(home, 'AppData', 'Local'), 'Packages');
  // Windows gives a packaged app a private copy of APPDATA.
  const packaged = pathsIn(packages)
    .filter((path) => basename(path).startsWith('Claude_'))
    .map((path) => join(path, 'LocalCache', 'Roaming'));
  const vsCode = settingsFolders.flatMap((folder) =>
    ['Code', 'Code - Insiders'].map((edition) => join(folder, edition, 'User')),
  );
  const at = (client: ClientName, ...steps: string[]) => ({ client, path: resolve(...steps) });
  return [
    ...[...settingsFolders, ...packaged].map((folder) =>
      at('Claude Desktop', folder, 'Claude', 'claude_desktop_config.json'),
    ),
    at('Claude Code', env.CLAUDE_CONFIG_DIR || home, '.claude.json'),
    at('Cursor', home, '.cursor', 'mcp.json'),
    ...vsCode
      .flatMap((folder) => [folder, ...pathsIn(join(folder, 'profiles'))])
      .flatMap((folder) => ['mcp.json', 'settings.json'].map((file) => at('VS Code', folder, file))),
    at('VS Code', env.COPILOT_HOME || join(home, '.copilot'), 'mcp-config.json'),
    at('Windsurf', home, '.codeium', 'windsurf', 'mcp_config.json'),
    ...[dotConfig, appData].map((folder) => at('Windsurf', folder, 'devin', 'mcp_config.json')),
    at('Gemini CLI', env.GEMINI_CLI_HOME || home, '.gemini', 'settings.json'),
    at('Codex', env.CODEX_HOME || join(home, '.codex'), 'config.toml'),
    at('Zed', dotConfig, 'zed', 'settings.json'),
    at('Zed', appData, 'Zed', 'settings.json'),
    at('Cline', env.CLINE_MCP_SETTINGS_PATH || join(clineData, CLINE_FILE)),
    ...settingsFolders.map((folder) =>
      at('Cline', folder, 'Code/User/globalStorage/saoudrizwan.claude-dev', CLINE_FILE),
    ),
    ...[...OPENCODE_FILES, 'config.json'].map((file) => at('OpenCode', dotConfig, 'opencode', file)),
    ...OPENCODE_FILES.flatMap((file) =>
      env.OPENCODE_CONFIG_DIR ? at('OpenCode', env.OPENCODE_CONFIG_DIR, file) : [],
    ),
    ...(env.OPENCODE_CONFIG ? [at('OpenCode', env.OPENCODE_CONFIG)] : []),
  ];
}

function pathsIn(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}
