import { clientPlaces, userPlaces } from '../../../src/gate/clients/client-places.js';
import type { Environment } from '../../../src/net/index.js';
import { code, page, table } from '../markdown.js';

const [HOME, PROJECT] = ['/HOME', '/PROJECT'];
const SETTINGS_FOLDERS = ['~/.config', '~/Library/Application Support', '~/AppData/Roaming'];

/** Writes a path that is searched under every system's settings folder once. */
function shortened(paths: readonly string[]): string[] {
  const short = paths.map((path) => {
    const folder = SETTINGS_FOLDERS.find((each) => path.startsWith(`${each}/`));
    const rest = path.slice(folder?.length);
    return folder && SETTINGS_FOLDERS.every((each) => paths.includes(each + rest)) ? `SETTINGS${rest}` : path;
  });
  return [...new Set(short)];
}

function variablesRead(): string[] {
  const names = new Set<string>();
  const get = (env: Environment, name: string) => {
    names.add(name);
    return env[name];
  };
  userPlaces(new Proxy({ HOME }, { get }));
  return [...names].sort();
}

const places = clientPlaces({ HOME }, PROJECT);
const rows = [...new Set(places.map(({ client }) => client))].sort().map((name) => {
  const under = (folder: string, shown: string) =>
    places
      .filter(({ client, path }) => client === name && path.startsWith(`${folder}/`))
      .map(({ path }) => path.replace(`${folder}/`, shown));
  return [
    name,
    ...[under(PROJECT, ''), shortened(under(HOME, '~/'))].map((paths) => paths.map(code).join('<br>')),
  ];
});

export const CLIENT_FILES_PAGE = page(
  "Clients' files",
  '`assay check` and `assay check --all` look for config files in these places.',
  table(['Client', 'In the working folder', 'For the user'], rows),
  `\`SETTINGS\` is any of ${SETTINGS_FOLDERS.map(code).join(', ')}. VS Code's profiles and Claude Desktop's packaged app on Windows are searched too.`,
  `These variables move or add a place: ${variablesRead().map(code).join(', ')}.`,
  "If you name them, assay also reads VS Code's workspace files, `devcontainer.json` and a plugin's `.mcp.json`.",
);
