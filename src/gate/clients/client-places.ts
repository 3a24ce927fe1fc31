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
];

const CLIENT_BY_ENDING: readonly (readonly [ClientName, string])[] = [
  ...PROJECT_FILES,
  ['Claude Desktop', 'claude_desktop_config.json'],
  ['Claude Code', '.claude.json'],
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

export function clientOf(path: string): ClientName | undefined {
  const whole = resolve(path).replaceAll('\\', '/');
  return CLIENT_BY_ENDING.find(([, ending]) => whole.endsWith(`/${ending}`))?.[0];
}

/** The folder that a client has open when it reads this file. For a user's own file, that is `cwd`. */
export function workspaceOf(path: string, env: Environment, cwd: string): string {
  const whole = resolve(path);
  if (userPlaces(env).some((place) => place.path === whole)) return cwd;
  const folder = dirname(whole);
  return /^\.(?:cursor|vscode|gemini|codex|devin|zed|devcontainer)$/.test(basename(folder))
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
  const at = (client: ClientName, ...steps: string[]) => ({ client, path: resolve(...steps) });
  return [
    ...settingsFolders.map((folder) => at('Claude Desktop', folder, 'Claude', 'claude_desktop_config.json')),
    at('Claude Code', env.CLAUDE_CONFIG_DIR || home, '.claude.json'),
    at('Cursor', home, '.cursor', 'mcp.json'),
    ...settingsFolders.flatMap((folder) =>
      ['Code', 'Code - Insiders'].flatMap((edition) =>
        ['mcp.json', 'settings.json'].map((file) => at('VS Code', folder, edition, 'User', file)),
      ),
    ),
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
    ...['opencode.json', 'opencode.jsonc'].map((file) => at('OpenCode', dotConfig, 'opencode', file)),
  ];
}
