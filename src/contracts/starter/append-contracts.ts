import { randomUUID } from 'node:crypto';
import { applyEdits, modify } from 'jsonc-parser';
import { isSeq, parseDocument, visit } from 'yaml';
import { type JsonObject, valueAt } from '../../../json/values.js';
import { isJsonPath } from '../../common/files/parse-file.js';
import { parseJson } from '../../common/files/parse-json.js';
import { unicodeEscape } from '../../common/text/json-line.js';
import { visibleText } from '../../common/text/visible-text.js';

/**
 * The JSON and YAML writers leave C1 controls and invisible characters raw. In new contracts each is replaced
 * by this mark and its code, and the mark becomes `\u` once they are written. The user's own text is untouched.
 */
const ESCAPE_MARK = randomUUID();
const JSON_LAYOUT = { formattingOptions: { insertSpaces: true, tabSize: 2 } };

/** The text of a contracts file with more contracts at its end. Its comments and variables stay. */
export function appendContracts(text: string, path: string, contracts: readonly JsonObject[]): string {
  const marked: JsonObject[] = JSON.parse(JSON.stringify(contracts).replace(/[^ -~]/gu, markIfHidden));
  const appended = isJsonPath(path) ? appendToJson(text, path, marked) : appendToYaml(text, marked);
  return appended.replaceAll(ESCAPE_MARK, '\\u');
}

function markIfHidden(character: string): string {
  if (visibleText(character) === character) return character;
  return unicodeEscape(character).replaceAll('\\u', ESCAPE_MARK);
}

/** The library takes quadratic time to lay out a long value, so it places one mark, and the contracts replace that. */
function appendToJson(text: string, path: string, contracts: readonly JsonObject[]): string {
  if (contracts.length === 0) return text;
  const mark = randomUUID();
  const edits = Array.isArray(valueAt(parseJson(text, path), '/contracts'))
    ? modify(text, ['contracts', -1], mark, JSON_LAYOUT)
    : modify(text, ['contracts'], [mark], JSON_LAYOUT);
  const items = contracts.map((contract) => JSON.stringify(contract, null, 2)).join(',\n');
  return applyEdits(text, edits).replace(new RegExp(`(\\r?\\n[ \\t]*)?"${mark}"`), (_, lineStart = '\n') =>
    `\n${items}`.replaceAll('\n', lineStart),
  );
}

function appendToYaml(text: string, contracts: readonly JsonObject[]): string {
  // Loading the file has already refused duplicate keys, and this check takes quadratic time.
  const document = parseDocument(text, { merge: true, uniqueKeys: false });
  const added = document.createNode(contracts, { aliasDuplicateObjects: false });
  visit(added, {
    Scalar(_, node) {
      if (String(node.value).includes(ESCAPE_MARK)) node.type = 'QUOTE_DOUBLE';
    },
    Seq(key, node) {
      node.flow = key === 'value';
    },
  });
  const list = document.get('contracts');
  if (isSeq(list) && list.items.length > 0) list.items.push(...added.items);
  else document.set('contracts', added);
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
