import type { Component, Components } from '../../../registry/schema.js';
import type { Style } from '../context.js';
import { paragraph, table } from './layout.js';

/** Every category and dimension, a line each. */
export function renderComponents({ method, components }: Components, style: Style): string {
  const { bold, dim } = style.colors;
  const rows = components.map(({ kind, id, weight, checks }) =>
    kind === 'category' ? [bold(id), bold(`${weight}`), bold(checks)] : [`  ${id}`, `${weight}`, checks],
  );
  return [
    bold(`Method ${method}`),
    table(rows, style, { header: ['component', 'weight', 'checks'], alignRight: [1] }),
    dim('`assay components ID` gives the outcomes of one, and --json everything.'),
  ].join('\n\n');
}

export function renderComponent(component: Component, style: Style): string {
  const { id, title, checks, weight, reads, zeroPoint, zeroPointReason } = component;
  const heading = `${style.colors.bold(`${title} (${id})`)}\n${paragraph(checks, style)}`;
  const facts = [
    ['Weight', `${weight}`],
    ['Reads', reads.join(', ')],
    ['Zero point', `${zeroPoint}. ${zeroPointReason}`],
  ];
  if (component.kind === 'category') {
    return `${heading}\n\n${table([...facts, ['Dimensions', component.dimensions.join(', ')]], style)}`;
  }
  const notes = {
    'Applies to': component.claim.means,
    Basis: component.basis,
    'Seen by': component.seenBy,
    'Blind spot': component.blindSpot,
  };
  const given = Object.entries(notes).flatMap(([name, text]) => (text ? [[name, text]] : []));
  const outcomes = component.outcomes.map(({ code, points, means, fix }) => [
    code,
    `${points}`,
    fix ? `${means} ${style.colors.dim(fix)}` : means,
  ]);
  const header = ['outcome', 'points', 'meaning and fix'];
  return [
    heading,
    table([...facts, ...given], style),
    table(outcomes, style, { header, alignRight: [1] }),
  ].join('\n\n');
}
