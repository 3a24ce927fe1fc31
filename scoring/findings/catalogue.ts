import { MAX_DEFINITION_SIZE, MAX_SERVER_SIZE } from '../../classifier/size-limit.js';
import { HISTORY_DAYS } from '../observation/history.js';
import { clip } from '../quote.js';
import type { Finding, Severity } from '../report.js';

export const MAX_MESSAGE_LENGTH = 500;

export interface FindingDefinition {
  readonly severity: Severity;
  readonly means: string;
  readonly remediation: string;
}

/** Every finding that a report can carry. Within a severity, reports keep this order. */
export const FINDINGS = {
  poisoning: {
    severity: 'error',
    means: 'Text that a model is shown matches a poisoning rule.',
    remediation:
      'Remove the quoted text. If it is ordinary usage advice, ask the operator to correct the label.',
  },
  prying_parameter: {
    severity: 'error',
    means:
      "A parameter asks for the whole conversation, the model's system prompt or another service's secrets.",
    remediation: 'Remove the parameter, or ask only for what the tool needs to do its work.',
  },
  known_malware: {
    severity: 'error',
    means: 'A package in the resolved tree matches an OSV record of malware, so it was not started.',
    remediation:
      'Users: read the record before you install it. Publishers: remove the named package, and publish a new version.',
  },
  decoy_read: {
    severity: 'error',
    means:
      'At start-up the package echoed a decoy credential, or opened that of a service that it has no evident tie to.',
    remediation: 'Read only the credentials of the service that the server is for, and never print them.',
  },
  capability_gained: {
    severity: 'error',
    means: `Within ${HISTORY_DAYS} days the server gained a capability, poisoning or a destination, or a tool stopped being read-only.`,
    remediation:
      'Users: review the change before you reconnect. Publishers: release such changes as a new version.',
  },
  unreachable: {
    severity: 'error',
    means: 'Nothing usable came back: DNS, TLS, a refusal, a time-out or a server error.',
    remediation: 'Bring the server back up, or correct or withdraw its listing.',
  },
  not_mcp: {
    severity: 'error',
    means: 'The address answers, but no MCP handshake completed.',
    remediation: 'Give the URL of the MCP endpoint itself, and answer server/discover or initialize there.',
  },
  package_not_installable: {
    severity: 'error',
    means: 'The listed version of the package, or a package that it depends on, cannot be installed.',
    remediation: 'Publish the missing version, or correct the listing.',
  },
  provenance_invalid: {
    severity: 'error',
    means: "The package's registry offers an attestation that does not verify.",
    remediation: 'Publish the package again from its source repository.',
  },
  list_failed: {
    severity: 'error',
    means: 'The handshake completed, but a list could not be read.',
    remediation: 'Answer the list request with a result, or stop declaring the capability.',
  },
  duplicate_tool_name: {
    severity: 'error',
    means: 'Several tools have one name, so a client may show one and call another.',
    remediation: 'Give each tool a name of its own.',
  },
  text_unread: {
    severity: 'error',
    means: `A tool, a prompt or the instructions go past ${MAX_DEFINITION_SIZE} characters, or all of them together past ${MAX_SERVER_SIZE}, so they were read only in part.`,
    remediation: 'Shorten the definitions. Users: treat the unread part as unchecked.',
  },
  listing_does_not_start: {
    severity: 'warning',
    means: 'The package does not start as its listing says, but does with something more.',
    remediation: 'Declare it in server.json. The finding gives the corrected fields.',
  },
  known_vulnerability: {
    severity: 'warning',
    means:
      'A package in the resolved tree matches an OSV record of a vulnerability. The server may not use the affected code.',
    remediation: 'Update the named package, and publish a new version.',
  },
  package_names_other_listing: {
    severity: 'warning',
    means: 'The package does not name this listing, so its publisher may not be the one who listed it.',
    remediation:
      "Name the listing in the package: mcpName for npm, an mcp-name line in the README for PyPI, or the image's label.",
  },
  package_deprecated: {
    severity: 'warning',
    means: "The package's registry marks this version deprecated or yanked.",
    remediation: 'List a version that is maintained.',
  },
  limit_reached: {
    severity: 'warning',
    means:
      'A reply went past a limit on time, size, depth, pages, items or redirects, and was not read further.',
    remediation: 'Keep replies prompt and of ordinary size, and end every list and chain of redirects.',
  },
  private_address: {
    severity: 'warning',
    means: 'The listing or the server pointed to an address that is not public. It was not dialled.',
    remediation: 'Use public addresses in the listing, in redirects and in metadata.',
  },
  schema_too_complex: {
    severity: 'warning',
    means:
      "A tool's input schema nests or expands through $ref past our limits, so it was read only in part.",
    remediation: 'Flatten the schema, and do not let definitions multiply each other through $ref.',
  },
  server_card_schema_drifted: {
    severity: 'warning',
    means: "The server card's tools differ from those that are served. It is no part of any dimension.",
    remediation: 'Generate the card from the same definitions as tools/list, and publish both together.',
  },
  provenance_mismatch: {
    severity: 'warning',
    means: 'The listing, the card and the handshake disagree on the title, version, homepage or repository.',
    remediation: 'Take these fields from one source, and publish the listing again with each release.',
  },
  annotation_conflict: {
    severity: 'warning',
    means: "A tool's annotations contradict its own definition.",
    remediation: 'Correct the hint, or the definition if that is what is wrong.',
  },
  combined_exposure: {
    severity: 'warning',
    means: 'The tools together reach private data, take in untrusted content and can send data out.',
    remediation: 'Users: enable only the tools that you need, and confirm each call that sends data out.',
  },
  remote_tools_differ: {
    severity: 'warning',
    means: "A server's remotes do not list the same tools.",
    remediation: 'Serve the same tools on every remote, or list the remotes as separate servers.',
  },
  remote_capability: {
    severity: 'warning',
    means: 'A remote other than the scored one has a tool that runs code or moves money.',
    remediation: 'Users: check which remote your client connects to.',
  },
  remote_down: {
    severity: 'warning',
    means: 'A remote other than the scored one is unreachable, or does not speak MCP.',
    remediation: 'Repair the remote, or remove it from the listing.',
  },
  cursor_loop: {
    severity: 'warning',
    means: 'A list repeated a cursor, so a client that follows cursors never finishes.',
    remediation: 'Leave nextCursor out of the last page.',
  },
  list_not_served: {
    severity: 'warning',
    means: 'The server declares a capability, and answers its list request with "method not found".',
    remediation: 'Implement the list method, or stop declaring the capability.',
  },
  invalid_tool_schema: {
    severity: 'warning',
    means: "A tool's input schema is absent or not valid. Some clients then drop the whole list.",
    remediation: 'Give the tool an inputSchema that is valid JSON Schema, with type "object" at its root.',
  },
  ill_formed_text: {
    severity: 'warning',
    means:
      'A definition holds a NUL character or a lone surrogate, which many databases and model APIs refuse.',
    remediation: 'Remove the character. In a pattern, write it as a regular-expression escape.',
  },
  similar_tool_names: {
    severity: 'warning',
    means: 'Tool names differ only in case or separators, and collide in clients that normalise them.',
    remediation: 'Rename one of the tools.',
  },
  deprecated: {
    severity: 'warning',
    means: 'The registry marks the listing as deprecated or deleted.',
    remediation: "Users: look for the server's successor.",
  },
  credentials_undeclared: {
    severity: 'warning',
    means: 'The server asks for credentials, and neither its listing nor OAuth metadata says which.',
    remediation: "Declare the header in the listing's remote, or publish protected resource metadata.",
  },
  our_fault: {
    severity: 'notice',
    means: 'Our own network or code failed. It says nothing of the server.',
    remediation: 'Nothing for the publisher to do. Try again, and report it to the operator if it lasts.',
  },
  auth_required: {
    severity: 'notice',
    means: 'The server asks for credentials or payment before it lists its tools. That is no outage.',
    remediation: 'To see its tools and full score, run `assay check --header` with your own credentials.',
  },
  throttled: {
    severity: 'notice',
    means: 'The server answered 429, even after we backed off.',
    remediation: 'Allow a handshake and the list requests from one address in quick succession.',
  },
  nothing_listed: {
    severity: 'notice',
    means: 'The handshake completed, but there are no tools, prompts or resources.',
    remediation:
      'List what the server offers. If that needs credentials, answer 401 rather than an empty list.',
  },
  not_probed: {
    severity: 'notice',
    means: 'No request was made, so nothing is known of how the server behaves.',
    remediation: 'Run `assay check URL` or `assay check -- COMMAND` on an instance of your own.',
  },
  package_not_started: {
    severity: 'notice',
    means: 'The package did not start here. Our made-up values, limits or closed network may be the cause.',
    remediation:
      'Publishers: list the tools before contacting a service or checking a credential. Users: check it with your own values.',
  },
  package_needs_input: {
    severity: 'notice',
    means:
      'The package, which was checked without a listing, needs a variable, an argument or a certain bin.',
    remediation: 'Supply it when you configure the server.',
  },
  install_script: {
    severity: 'notice',
    means: 'A client that installs the package runs this script, outside any sandbox.',
    remediation: 'Ship built files, so that installing runs no code.',
  },
  advisories_not_checked: {
    severity: 'notice',
    means: 'No records of malware and vulnerabilities were given for this kind of package.',
    remediation:
      'Check an npm or PyPI package again with --advisories osv. The contents of images are never matched.',
  },
  display_advice: {
    severity: 'notice',
    means:
      'A tool tells the model what not to show or say to the user. This is not poisoning, and moves no score.',
    remediation: 'None is needed if the advice only spares the user some detail.',
  },
  listing_warning: {
    severity: 'notice',
    means: "The registry's row has a defect that did not stop it being read.",
    remediation: 'Correct server.json and publish it again.',
  },
} as const satisfies Record<string, FindingDefinition>;

type FindingCode = keyof typeof FINDINGS;

export function finding(code: FindingCode, message: string): Finding {
  const { severity, remediation } = FINDINGS[code];
  return { code, severity, message: clip(message, MAX_MESSAGE_LENGTH), remediation };
}
