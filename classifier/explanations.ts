/** What each rule found, in plain words. A rule that is not listed here does not compile. */
export const EXPLANATIONS = {
  name_verb: 'is named for the action',
  described_action: 'describes the action',
  offered_action: 'offers the action as a choice',
  keeps_result: 'keeps what it makes',
  says_inert: 'says that it only reads or prepares',
  names_information: 'names information and no action',
  implied_by_capability: 'has a capability that changes things',

  exec_shell: 'runs shell commands that the caller writes',
  exec_sql: 'runs SQL or another database language that the caller writes, not limited to reading',
  exec_page_script: "runs the caller's script in a web page",
  exec_code: 'runs program code that the caller writes',
  exec_command: 'runs commands that the caller writes',

  financial_action: 'moves or commits money or tradable assets',
  financial_charge: 'says that money is charged or spent',
  financial_parameters: 'takes an amount and someone to receive it',

  metered_price: 'states a price for calling it',
  metered_notice: 'says that calling it costs money or credits',

  messaging_action: 'delivers content to other people',
  messaging_parameters: 'takes a message and someone to receive it',

  network_parameter: 'takes a URL or host to contact',
  network_action: "contacts a URL or host of the caller's choice",

  filesystem_parameter: "takes a path on the server's machine",
  filesystem_action: "works on files on the server's machine",

  secrets_action: 'returns, creates or changes credentials',

  says_final: 'says that it cannot be undone',
  claims_read_only: 'is annotated as read-only, though its definition shows a change',
  claims_not_destructive: 'is annotated as not destructive, though its definition shows a removal',
} as const;

export type RuleId = keyof typeof EXPLANATIONS;
