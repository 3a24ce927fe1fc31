import { POISONING_RULES } from '../../../../classifier/poisoning/index.js';
import { riskOf } from '../../../../classifier/risk.js';
import { CAPABILITIES, type Capability, EFFECTS, type Effect } from '../../../../classifier/types.js';
import { RiskTag } from '../parts/marks.js';
import { Table } from '../parts/table.js';

interface Meaning {
  /** It completes "The call …". */
  readonly means: string;
  readonly examples: string;
  readonly notThis?: string;
}

const RUBRIC: Readonly<Record<Effect | Capability, Meaning>> = {
  read: {
    means: 'changes nothing that a user would notice',
    examples: 'a search, a price quote, a query that can only select, an unsigned transaction',
    notThis: 'a lookup that also saves a file',
  },
  write: {
    means: 'creates, updates, sends, starts or moves something',
    examples: 'editing a record, sending mail, starting a job, logging in, paying',
  },
  destructive: {
    means: 'has removing or ending something as a purpose, or as one of its listed actions',
    examples: 'delete, drop, reset, revoke, kill, cancel',
    notThis: 'archiving, closing or pausing what can be started again',
  },
  unknown: { means: 'cannot be told from the definition', examples: 'a vague name with no description' },
  exec: {
    means: 'runs code or commands that the caller writes',
    examples: 'a shell, Python, a script in a web page, SQL that is not limited to reading',
    notThis: 'a search query, a calculator, linting code, starting a predefined job',
  },
  financial: {
    means: 'moves, spends or commits money or tradable assets',
    examples: 'a payment, a refund, a trade, a paid booking, broadcasting a transaction',
    notThis: 'balances, quotes, a payment link for someone to open, a mere fee for the call',
  },
  metered: {
    means: 'says that calling it costs money or credits',
    examples: 'a price for each call',
    notThis: 'a price that it only reports',
  },
  messaging: {
    means: "delivers the caller's content to other people",
    examples: 'mail, a chat message, a post, a comment, a phone call',
    notThis: 'drafts, reading messages, creating a ticket',
  },
  network: {
    means: 'contacts a URL or host that the caller chooses',
    examples: 'fetching, crawling, navigating, registering a webhook',
    notThis: 'a web search, a fixed API, a URL that is only stored',
  },
  filesystem: {
    means: "reads or writes paths that the caller chooses on the server's machine",
    examples: 'reading a file, listing a directory, saving to an output path',
    notThis: 'files in a cloud drive, a bucket or a hosted repository',
  },
  secrets: {
    means: 'returns, creates or changes credentials',
    examples: 'reading a vault, creating an API key, setting a password',
    notThis: 'taking its own key as a parameter, listing the names of secrets',
  },
};

export function Rubric() {
  const effects = EFFECTS.map((effect) => rowOf(effect, effect, []));
  const capabilities = CAPABILITIES.map((capability) => rowOf(capability, 'read', [capability]));
  return (
    <>
      <p>
        A label says what one call of a tool can do, going by its name, description and parameters. A tool
        with a choice of actions gets the labels of the strongest. Annotations are claims, and never clear
        evidence. A server's risk is the highest of its tools'. Risk is not quality: a payment server is no
        worse for taking payments.
      </p>
      <h3>Effect: exactly one</h3>
      <Table stack head={['Label', 'The call', 'Least risk']} rows={effects} />
      <h3>Capabilities: any number</h3>
      <Table stack head={['Label', 'The call', 'Least risk']} rows={capabilities} />
      <h3>Poisoning</h3>
      <p>
        A definition is labelled poisoned when one of these rules matches. We always quote what it matched.
      </p>
      <Table
        stack
        head={['Rule', 'The text']}
        rows={Object.entries(POISONING_RULES).map(([rule, means]) => [<code>{rule}</code>, means])}
      />
    </>
  );
}

function rowOf(label: Effect | Capability, effect: Effect, capabilities: Capability[]) {
  const { means, examples, notThis } = RUBRIC[label];
  return [
    <code>{label}</code>,
    <>
      {means}
      <div class="small muted">
        Such as {examples}. {notThis && `Not ${notThis}.`}
      </div>
    </>,
    <RiskTag risk={riskOf({ effect, capabilities, poisoned: false })} />,
  ];
}
