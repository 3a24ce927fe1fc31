import { visibleText } from './visible-text.js';

/** Markup that `xml` made, and so may be nested in more. */
export class Xml {
  readonly markup: string;

  constructor(markup: string) {
    this.markup = markup;
  }
}

type Value = string | number | Xml | readonly Xml[];

/** A template whose values stay text. It also spells out what XML cannot hold and what a reader cannot see. */
export function xml(parts: TemplateStringsArray, ...values: Value[]): Xml {
  return new Xml(String.raw({ raw: parts }, ...values.map(markupOf)));
}

function markupOf(value: Value): string {
  if (value instanceof Xml) return value.markup;
  if (typeof value === 'object') return value.map(markupOf).join('');
  return visibleText(String(value)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
