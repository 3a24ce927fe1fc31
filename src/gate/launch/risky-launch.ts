import { posix } from 'node:path';
import { clip } from '../../../scoring/quote.js';
import { finding, type GateFinding, type Location } from '../findings.js';
import { behindProxy } from './behind-proxy.js';
import { describeLaunch, type Launch } from './launch.js';
import { redactLaunch } from './redact-launch.js';

const MAX_QUOTE_LENGTH = 600;
const DOWNLOADER = /^(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)$/;
const SHELL = /^(?:(?:ba|z|da|k|fi)?sh|pwsh|powershell|iex|invoke-expression)$/;
const INTERPRETER = /^(?:python[\d.]*|node|perl|ruby)$/;
const CONTAINER_RUNNER = /^(?:docker|podman|nerdctl)$/;
const FILE_SERVER =
  /file-?system|(?:^|[/_-])(?:fs|files?)[_-](?:mcp|server)|mcp[_-](?:server[_-])?(?:fs|files?)\b/i;
const SUBSTITUTED_DOWNLOAD =
  /(?:\b(?:ba|z|da|k)?sh|\beval|\bsource|\biex)\s+(?:-\w+\s+)?["']?[$<]?\(\s*(?:curl|wget|iwr|irm)\b|^["']?\$\(\s*(?:curl|wget)\b/i;
const ROOT = /^(?:[a-z]:)?\/$|^[a-z]:$/i;
const HOME =
  /^(?:~|\$HOME|\$\{(?:env:)?(?:HOME|USERPROFILE|userHome)\}|%USERPROFILE%|\/root|(?:[a-z]:)?\/(?:home|Users)(?:\/[^/]+)?)\/?$/i;
const ENGINE_SOCKET = /(?:docker|podman|containerd)\.sock$|pipe\/docker_engine$|^(?:\/var)?\/run\/?$/;

/** A finding for each way in which a command gives its server more than a server should need. */
export function riskyLaunchFindings(launch: Launch | null, location?: Location): GateFinding[] {
  const reached = launch && behindProxy(launch);
  if (reached?.kind !== 'stdio') return [];
  const parts = [reached.command, ...reached.args];
  // An argument may be a shell's whole script.
  const words = parts.flatMap((part) => part.split(/[\s;&]+/)).map((word) => word.replace(/["']/g, ''));
  const inContainer = words.some((word) => CONTAINER_RUNNER.test(programOf(word)));
  const risks = [
    ...(runsDownload(parts) ? ['pipes a download into a shell'] : []),
    ...(inContainer ? containerRisks(words) : fileServerRisks(words)),
  ];
  return [...new Set(risks)].map((risk) => {
    const quote = clip(describeLaunch(redactLaunch(reached)), MAX_QUOTE_LENGTH);
    return finding('risky_launch', `The command ${risk}: ${quote}`, { subject: risk, location });
  });
}

function programOf(word: string): string {
  return posix.basename(word.replaceAll('\\', '/').toLowerCase(), '.exe');
}

function runsDownload(parts: readonly string[]): boolean {
  if (parts.some((part) => SUBSTITUTED_DOWNLOAD.test(part))) return true;
  return parts
    .join(' ')
    .split(/&&|\|\||[;\n]/)
    .some((pipeline) => {
      const stages = pipeline.split('|').map((stage) => stage.split(/[\s"'()]+/).filter(Boolean));
      const download = stages.findIndex((words) => words.some((word) => DOWNLOADER.test(programOf(word))));
      return download >= 0 && stages.slice(download + 1).some(runsItsInput);
    });
}

function runsItsInput(words: readonly string[]): boolean {
  const [program = '', script = '-'] = words.filter(
    (word) => !/^(?:sudo|(?:.*\/)?env|-\w|\w+=.*)$/.test(word),
  );
  return SHELL.test(programOf(program)) || (INTERPRETER.test(programOf(program)) && script === '-');
}

function containerRisks(words: readonly string[]): string[] {
  return words.flatMap((word, index) => {
    if (/^--privileged(?:=true)?$/.test(word)) return 'runs a privileged container';
    const [, flag, joined] = /^(-v|--volume|--mount)=?(.*)$/.exec(word) ?? [];
    if (flag === undefined) return [];
    const mount = joined || (words[index + 1] ?? '');
    const source =
      flag === '--mount'
        ? /(?:^|,)(?:src|source)=([^,]+)/.exec(mount)?.[1]
        : /^((?:[a-z]:(?=[\\/].*:))?(?:\$\{[^}]*\})?[^:]*):/i.exec(mount)?.[1];
    const path = normalPath(source ?? '');
    if (ROOT.test(path)) return 'mounts the root folder in a container';
    if (HOME.test(path)) return 'mounts a home folder in a container';
    return ENGINE_SOCKET.test(path) ? "mounts Docker's socket in a container" : [];
  });
}

function fileServerRisks(words: readonly string[]): string[] {
  const server = words.findIndex((word) => FILE_SERVER.test(word));
  const folders = server < 0 ? [] : words.slice(server + 1).map((word) => word.replace(/^--[\w-]+=/, ''));
  return folders.some((folder) => ROOT.test(normalPath(folder)))
    ? ['gives a file server the whole disk']
    : [];
}

function normalPath(path: string): string {
  return posix.normalize(path.replaceAll('\\', '/'));
}
