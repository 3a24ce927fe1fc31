import { visibleLine } from '../../common/text/visible-text.js';
import { counted } from '../../common/text/wording.js';
import type { FoundConfig } from '../../gate/clients/find-client-configs.js';
import type { Style } from '../context.js';
import { paragraph } from './layout.js';

export function renderFoundConfigs(found: readonly FoundConfig[], style: Style): string {
  if (found.length === 0) {
    return "No client's config file is in the usual places. Give `assay check` a URL, a file, or a command after --.";
  }
  const files = found.map((config) => {
    const title = `${style.colors.bold(visibleLine(config.path))} (${config.client})`;
    return `${title}\n${paragraph(contentOf(config, style), style, '  ')}`;
  });
  return `${files.join('\n')}\n\nNothing was contacted or started. \`assay check FILE\` checks the servers of one.`;
}

function contentOf({ servers, problem = '' }: FoundConfig, { colors }: Style): string {
  if (servers === null) return `${colors.yellow('not read:')} ${visibleLine(problem)}`;
  return servers.length === 0
    ? 'no servers'
    : `${counted(servers.length, 'server')}: ${visibleLine(servers.join(', '))}`;
}
