import { type Command, Option } from 'commander';
import { LEVELS, type Level } from '../../../scoring/diff/index.js';
import { readOverrides } from '../../common/files/overrides-file.js';
import { DEFAULT_LOCK_PATH } from '../../gate/lock/lock-file.js';
import { summarizeVerification } from '../../gate/output/summarize.js';
import { DEFAULT_FAIL_ON, verifyLock } from '../../gate/verify/verify-lock.js';
import { type Context, EXIT } from '../context.js';
import { addGateOptions, type GateFlags } from '../flags/gate.js';
import { gateTargetOf, lookOptionsOf } from '../flags/gate-target.js';
import { addPackageOptions } from '../flags/packages.js';
import { examples } from '../flags/parsers.js';
import { deliver } from '../output/gate-result.js';

interface VerifyFlags extends GateFlags {
  readonly lock: string;
  readonly policy?: string;
  readonly overrides?: string;
  readonly failOn?: Level;
}

const EXIT_OF_VERDICT = { passed: EXIT.ok, failed: EXIT.failed, unchecked: EXIT.unobserved } as const;

const EXAMPLES = examples(
  'assay verify',
  'assay verify --run-commands --fail-on notable',
  'assay verify --sandbox --advisories osv',
  'assay verify --only crm --header "Authorization: Bearer $TOKEN"',
  'assay verify --sarif assay.sarif --markdown "$GITHUB_STEP_SUMMARY"',
);

export function define(command: Command, context: Context): void {
  const failOn = `fail at a change of this level or worse (default: the policy's, or ${DEFAULT_FAIL_ON})`;
  command
    .argument(
      '[target...]',
      'verify this alone: a URL, a file, a package, or a command after -- (default: the whole lock)',
    )
    .option('--lock <file>', 'the lock file', DEFAULT_LOCK_PATH)
    .option('--overrides <file>', 'correct labels from this file')
    .option('--policy <file>', 'the policy (default: assay.policy.json or .yaml beside the lock)')
    .option('--verbose', 'show every change and finding in full')
    .addOption(new Option('--fail-on <level>', failOn).choices(LEVELS.slice(1)));
  addPackageOptions(addGateOptions(command))
    .addHelpText(
      'after',
      `${EXAMPLES}\n\nExit codes: 0 passed, 1 failed, 2 bad input, 3 a server is unchecked.`,
    )
    .action(async () => {
      const flags = command.opts<VerifyFlags>();
      const verification = await verifyLock({
        ...lookOptionsOf(flags, context),
        target: gateTargetOf(command, flags.lock, context.io.env),
        overrides: flags.overrides === undefined ? undefined : await readOverrides(flags.overrides),
        lockPath: flags.lock,
        policyPath: flags.policy,
        failOn: flags.failOn,
        only: flags.only,
      });
      const { lock, policy, sources, status } = verification;
      await deliver(
        verification,
        summarizeVerification(verification),
        flags,
        [lock, policy ?? lock, ...sources],
        context,
      );
      context.exitCode = EXIT_OF_VERDICT[status];
    });
}
