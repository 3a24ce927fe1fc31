import { applyEdits, modify } from 'jsonc-parser';
import { isSeq, parseDocument, visit } from 'yaml';
import { type JsonObject, valueAt } from '../../../json/values.js';
import { parseJson } from '../../common/files/parse-json.js';
import { isJsonPath } from '../../common/files/parse-located.js';

const JSON_LAYOUT = { formattingOptions: { insertSpaces: true, tabSize: 2 } };

/** The text of a contracts file with more contracts at its end. Its comments and variables stay. */
export function appendContracts(text: string, path: string, contracts: readonly JsonObject[]): string {
  return isJsonPath(path) ? appendToJson(text, path, contracts) : appendToYaml(text, contracts);
}

function appendToJson(text: string, path: string, contracts: readonly JsonObject[]): string {
  const edit = (before: string, at: (string | number)[], value: unknown) =>
    applyEdits(before, modify(before, at, value, JSON_LAYOUT));
  if (!Array.isArray(valueAt(parseJson(text, path), '/contracts')))
    return edit(text, ['contracts'], contracts);
  return contracts.reduce((before, contract) => edit(before, ['contracts', -1], contract), text);
}

function appendToYaml(text: string, contracts: readonly JsonObject[]): string {
  const document = parseDocument(text, { merge: true });
  const added = document.createNode(contracts, { aliasDuplicateObjects: false });
  visit(added, {
    Seq(key, node) {
      node.flow = key === 'value';
    },
  });
  const list = document.get('contracts');
  if (isSeq(list) && list.items.length > 0) list.items.push(...added.items);
  else document.set('contracts', added);
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
