import { capitalised } from '../../../scoring/quote.js';
import { visibleLine } from './visible-text.js';

/** A share from 0 to 1. Anything below 1 is at most 99%. */
export function percent(share: number): string {
  return `${share < 1 ? Math.min(99, Math.round(share * 100)) : 100}%`;
}

/** `2026-07-28 09:30 UTC`. */
export function moment(isoTime: string): string {
  const time = new Date(isoTime);
  if (Number.isNaN(time.getTime())) return visibleLine(isoTime, 40);
  return `${time.toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}

/** A snake_case code as words. */
export function spelledOut(code: string): string {
  return /^\w+$/.test(code) ? code.replaceAll('_', ' ') : visibleLine(code);
}

/** `a, b and c`. */
export function listed(items: readonly string[]): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;
}

/** `a, b, c and 4 more`. */
export function firstFew(items: readonly string[], limit: number): string {
  const shown = items.slice(0, limit).join(', ');
  return items.length > limit ? `${shown} and ${figure(items.length - limit)} more` : shown;
}

/** A stranger's text in quotes, or their value as JSON, on one line. */
export function quoted(value: unknown, maxLength = 200): string {
  if (typeof value === 'string') return `"${visibleLine(value, maxLength)}"`;
  return visibleLine(JSON.stringify(value) ?? 'nothing', maxLength);
}

/** A clause as a sentence. */
export function sentence(clause: string): string {
  return capitalised(clause) + (/[.!?…]$/.test(clause) ? '' : '.');
}

/** `1,108`. Small numbers skip the locale, whose first use takes 15 ms. */
export function figure(count: number): string {
  return count < 1000 ? String(count) : count.toLocaleString('en-US');
}

/** `1 server`, `1,108 servers`. */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${figure(count)} ${count === 1 ? noun : plural}`;
}
