import type { RubricEntry } from '../../../../classifier/capabilities/definition.js';
import { definitionOf } from '../../../../classifier/capabilities/index.js';
import { POISONING_RULES } from '../../../../classifier/poisoning/rules.js';
import { riskOf } from '../../../../classifier/risk.js';
import { CAPABILITIES, type Capability, EFFECTS, type Effect } from '../../../../classifier/types.js';
import { RiskTag } from '../parts/marks.js';
import { Table } from '../parts/table.js';

const EFFECT_RUBRIC: Readonly<Record<Effect, RubricEntry>> = {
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
};

export function Rubric() {
  const effects = EFFECTS.map((effect) => rowOf(effect, EFFECT_RUBRIC[effect], effect, []));
  const capabilities = CAPABILITIES.map((capability) =>
    rowOf(capability, definitionOf(capability).rubric, 'read', [capability]),
  );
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

function rowOf(label: string, rubric: RubricEntry, effect: Effect, capabilities: Capability[]) {
  const { means, examples, notThis } = rubric;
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
