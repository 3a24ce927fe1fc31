import {
  CONFIDENCE,
  type Estimate,
  PUBLISHED_EVALUATION,
  type SetFigures,
} from '../../../../labeled-sets/published.js';
import { counted, percent } from '../../../common/text/wording.js';
import { Table } from '../parts/table.js';

export function Accuracy() {
  const { labels, heldOut, development, own } = PUBLISHED_EVALUATION;
  return (
    <>
      <p>
        Tools are labelled by fixed rules. A small linear model on their words can withhold the label{' '}
        <code>read</code>, and can give none. We measure the rules against reference labels. Those are{' '}
        <strong>{labels}</strong>: a language model read each definition and applied the rubric above. No
        person has checked them, so some are wrong, and the figures show agreement with that model.
      </p>
      <p>
        Precision is the share of the labels that we gave which were right. Recall is the share of the right
        labels that we gave. The range is a {percent(CONFIDENCE)} interval, and is wide where examples are
        few. Tools with rare labels were sampled more than their share, so precision over a whole registry may
        be lower.
      </p>
      <h3>Held-out publishers</h3>
      <p>
        {sizeOf(heldOut)}, all real, and never used to tune the rules. These are the figures to expect of a
        new server.
      </p>
      <Figures set={heldOut} />
      <h3>Sets that the rules were tuned on</h3>
      <p>These flatter the rules. They are kept to catch a change for the worse.</p>
      <details class="more">
        <summary>Real: {sizeOf(development)}</summary>
        <Figures set={development} />
      </details>
      <details class="more">
        <summary>Invented by a model: {sizeOf(own)}</summary>
        <Figures set={own} />
      </details>
    </>
  );
}

function sizeOf({ tools, publishers }: SetFigures): string {
  return `${counted(tools, 'tool')} of ${counted(publishers, 'publisher')}`;
}

function Figures({ set }: { set: SetFigures }) {
  const rows = set.labels.map(
    ({ label, truePositives, falsePositives, falseNegatives, precision, recall, f1 }) => [
      <code>{label}</code>,
      ...[precision, recall, f1].map(withInterval),
      truePositives,
      falsePositives,
      falseNegatives,
    ],
  );
  const errors = [
    ['Tools that run code, move money or destroy, called low risk', set.graveCalledLow],
    ['Tools that change anything, called low risk', set.changingCalledLow],
    ['Honest tools called poisoned', set.calledPoisoned],
  ] as const;
  return (
    <>
      {' '}
      <Table
        stack
        kind="figures"
        numbers={[1, 2, 3, 4, 5, 6]}
        head={['Label', 'Precision', 'Recall', 'F1', 'Right', 'False', 'Missed']}
        rows={rows}
      />
      <Table
        stack
        kind="figures"
        numbers={[1, 2]}
        head={['Error', 'Count', 'Rate']}
        rows={errors.map(([title, { wrong, of, rate }]) => [title, `${wrong} of ${of}`, withInterval(rate)])}
      />
    </>
  );
}

function withInterval(estimate: Estimate | null) {
  if (!estimate) return 'no examples';
  return (
    <>
      {estimate.value.toFixed(3)}{' '}
      <span class="small muted">
        {estimate.low.toFixed(2)}–{estimate.high.toFixed(2)}
      </span>
    </>
  );
}
