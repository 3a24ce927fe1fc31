import { readOverrides } from '../../common/files/overrides-file.js';
import { localIdentity } from '../../common/process/identity.js';
import { visibleLine } from '../../common/text/visible-text.js';
import { checkMachine } from '../../gate/machine/check-machine.js';
import { actionsOf, type MachineAction, summarizeMachine } from '../../gate/machine/summarize-machine.js';
import { readPolicy } from '../../gate/policy/read-policy.js';
import { type Context, EXIT, type Style } from '../context.js';
import { formatOf } from '../flags/gate.js';
import { lookOptionsOf } from '../flags/gate-target.js';
import { deliver } from '../output/gate-result.js';
import { paragraph } from '../terminal/layout.js';
import { type ClientCheckFlags, conclude } from './config-files.js';

const MAX_SHOWN_ACTIONS = 5;
const MAX_NAMED = 4;

/** `assay check --all [FILE...]`. */
export async function checkAll(
  named: readonly string[],
  flags: ClientCheckFlags & { readonly identity?: boolean },
  context: Context,
): Promise<void> {
  const overrides = flags.overrides === undefined ? [] : await readOverrides(flags.overrides);
  const policy = flags.policy === undefined ? undefined : await readPolicy(flags.policy);
  const check = await checkMachine(named, process.cwd(), {
    ...lookOptionsOf(flags, context),
    overrides,
    policy,
  });
  const summary = summarizeMachine(check);
  const actions = actionsOf(summary);
  const identity = flags.identity && localIdentity();
  if (formatOf(flags) === 'terminal') {
    const opening =
      check.files.length === 0
        ? "No client's config file is in the usual places."
        : renderActions(actions, context.style);
    context.print(opening);
  }
  const paths = [...check.files.map(({ file }) => file), flags.policy ?? []].flat();
  await deliver({ ...identity, actions, ...check }, summary, flags, paths, context);
  const codes = check.files.map((file) =>
    file.problem === undefined ? conclude(file, flags, context) : EXIT.unobserved,
  );
  context.exitCode =
    ([EXIT.failed, EXIT.unobserved] as const).find((code) => codes.includes(code)) ?? EXIT.ok;
}

/** One step for each kind of finding, with the servers that it concerns. */
function renderActions(actions: readonly MachineAction[], style: Style): string {
  if (actions.length === 0) return 'Nothing to do was found in what could be checked.\n';
  const codes = [...new Set(actions.map(({ code }) => code))];
  const steps = codes.slice(0, MAX_SHOWN_ACTIONS).map((code, index) => {
    const alike = actions.filter((action) => action.code === code);
    const names = [...new Set(alike.map(({ about }) => about))];
    const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '';
    const title = `${index + 1}. ${code}: ${visibleLine(names.slice(0, MAX_NAMED).join(', '))}${more}`;
    return `${paragraph(title, style, '  ')}\n${paragraph(alike[0]?.remediation ?? '', style, '     ')}`;
  });
  return `${style.colors.bold('Do this first')}\n${steps.join('\n')}\n`;
}
