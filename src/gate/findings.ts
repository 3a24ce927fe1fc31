import { FINDINGS as REPORT_FINDINGS } from '../../scoring/findings/catalogue.js';
import type { Severity } from '../../scoring/report.js';

interface FindingKind {
  /** An `error` fails `verify`. */
  readonly severity: Severity;
  readonly title: string;
  readonly remediation: string;
}

/** The findings of a package's own report that `lock` and `verify` pass on. */
export const PACKAGE_FINDINGS = {
  known_malware: { ...REPORT_FINDINGS.known_malware, title: 'A package matches a record of malware' },
  decoy_read: { ...REPORT_FINDINGS.decoy_read, title: 'A package opened or echoed a decoy credential' },
  provenance_invalid: {
    ...REPORT_FINDINGS.provenance_invalid,
    title: "A package's attestation does not verify",
  },
  known_vulnerability: {
    ...REPORT_FINDINGS.known_vulnerability,
    title: 'A package matches a record of a vulnerability',
  },
  package_deprecated: { ...REPORT_FINDINGS.package_deprecated, title: 'A package is deprecated' },
  package_needs_input: {
    ...REPORT_FINDINGS.package_needs_input,
    title: 'A package started only with more than it was given',
  },
  advisories_not_checked: {
    ...REPORT_FINDINGS.advisories_not_checked,
    title: 'A package was not checked for known malware',
  },
} as const satisfies Record<string, FindingKind>;

export const FINDINGS = {
  ...PACKAGE_FINDINGS,
  launch_changed: {
    severity: 'error',
    title: 'What starts or reaches a server is not what was locked',
    remediation: 'Review the change, then run `assay lock --accept SERVER`.',
  },
  not_locked: {
    severity: 'error',
    title: 'A server, or its tool list, is not in the lock file',
    remediation: 'Review the server, then add it with `assay lock`.',
  },
  forbidden_capability: {
    severity: 'error',
    title: 'A tool has a capability that the policy forbids',
    remediation: 'Stop using the server, or add an exception with a reason and an expiry to the policy.',
  },
  forbidden_tool: {
    severity: 'error',
    title: "A tool breaks the policy's denyTools, allowTools or readOnly",
    remediation:
      'Route the server through `assay proxy` under this policy, or add an exception to the policy.',
  },
  forbidden_server: {
    severity: 'error',
    title: "A server breaks the policy's allowServers or requirePinned",
    remediation: 'Use an approved server at an exact version, or add an exception to the policy.',
  },
  blocked_by_proxy: {
    severity: 'notice',
    title: "The policy forbids a tool, and the entry's own proxy blocks it",
    remediation: 'Keep the proxy in the entry.',
  },
  low_score: {
    severity: 'error',
    title: "A server's score is under the policy's least score",
    remediation: 'Run `assay check` on it to see why, or add an exception for low_score to the policy.',
  },
  plaintext_credential: {
    severity: 'warning',
    title: 'A credential is written in a config file in plain text',
    remediation:
      'Put it in a variable and refer to that. Replace the credential if the file was ever shared.',
  },
  unpinned_package: {
    severity: 'warning',
    title: 'A command runs whichever version of a package is newest',
    remediation: 'Name an exact version, or an image digest, in the command.',
  },
  risky_launch: {
    severity: 'warning',
    title: 'A command runs a download, or gives its server wide access to the machine',
    remediation:
      'Start a pinned package or image, without privileges, and give it only the folders that it needs.',
  },
  agent_exposure: {
    severity: 'warning',
    title: "One agent has private data, outsiders' text and a way to send data out",
    remediation:
      'Switch off the tools that give one of the three, or have the client ask before each call that sends data out.',
  },
  cross_server_order: {
    severity: 'warning',
    title: "A tool's definition gives an order about another server's tool",
    remediation:
      'Read the quoted text. Unless you want the agent to obey it, remove the server that it comes from.',
  },
  tool_collision: {
    severity: 'warning',
    title: 'Several servers have a tool of one name',
    remediation: 'Switch off all but one, unless the client puts the name of the server before each tool.',
  },
  poisoned_tool: {
    severity: 'warning',
    title: "A tool's definition holds text that is aimed at the agent",
    remediation: 'Read the whole definition before an agent does.',
  },
  prying_parameter: {
    severity: 'warning',
    title: "A parameter asks for the conversation, the system prompt or another service's secrets",
    remediation: 'Have the server remove the parameter, or leave the tool out.',
  },
  text_unread: {
    severity: 'warning',
    title: "A tool's definition is too large to read whole, so part of it was not checked",
    remediation: 'Have the server shorten it, or leave the tool out.',
  },
  credential_in_tool: {
    severity: 'warning',
    title: "A tool's definition repeats a credential, so the lock cannot hold it whole",
    remediation: 'Have the server stop repeating it, or use a value that is not an ordinary word.',
  },
  credential_withheld: {
    severity: 'notice',
    title: 'A server was not given a value that it normally gets',
    remediation:
      'Pass --header, set the variable, or lock the value as a variable reference in single quotes.',
  },
  not_compared: {
    severity: 'notice',
    title: 'A part of the lock or the policy had nothing to be compared with',
    remediation: 'Lock the running server, so that there is.',
  },
} as const satisfies Record<string, FindingKind>;

type GateFindingCode = keyof typeof FINDINGS;

export interface Location {
  readonly file: string;
  readonly line: number;
}

export interface GateFinding {
  readonly code: GateFindingCode;
  readonly severity: Severity;
  /** The tool, package or key that it is about, where there is one. */
  readonly subject?: string;
  readonly message: string;
  readonly remediation: string;
  readonly location?: Location;
}

export function finding(
  code: GateFindingCode,
  message: string,
  details: Pick<GateFinding, 'subject' | 'location'> = {},
): GateFinding {
  const { severity, remediation } = FINDINGS[code];
  return { code, severity, message, remediation, ...details };
}
