import { additionWords } from '../../../scoring/findings/about-packages.js';
import type {
  Addition,
  Behaviour,
  PackageOutcome,
  PackageRecord,
  StartTry,
} from '../../../scoring/observation/package.js';
import type { Probes } from '../../../scoring/observation/probes.js';
import { redactSecrets } from '../../common/secrets/index.js';
import { listed } from '../../common/text/wording.js';
import { readComplaint } from './complaint.js';
import { DUMMY_HOST } from './dummy-values.js';
import { AS_LISTED, launchOf, type PackageLaunch, type Plan, type Startable } from './launch.js';
import { type FailedTry, nextPlans, scriptAdditions } from './next-plans.js';
import { mergeBehaviour, probeInSandbox, runInSandbox, type TrySetting } from './sandboxed-try.js';
import { steadyWords, type TryVerdict, verdictOn } from './verdict.js';

/** The most tries at starting a package. Once it starts, each addition takes one more try to see if it is needed. */
export const MAX_TRIES = 8;
const MAX_TIMED_OUT_TRIES = 2;
/** When no try starts, the one that says most is reported. */
const MOST_TELLING: readonly PackageOutcome[] = ['no_sandbox', 'needs_network', 'needs_configuration'];

export interface StartSearchSetting extends TrySetting {
  /** The user's secrets, which are redacted before any output is shortened. */
  readonly secrets: readonly string[];
  readonly onStep: (message: string) => void;
}

export type StartResult = Pick<PackageRecord, 'outcome' | 'detail' | 'tries' | 'behaviour'> & {
  readonly probes?: Probes;
};

type Try = FailedTry & TryVerdict & { readonly key: string };

const isScript = ({ kind }: Addition) => kind === 'install_script';

/** Starts a package as listed, and then in the ways that its failures suggest. */
export class StartSearch {
  readonly #startable: Startable;
  readonly #setting: StartSearchSetting;
  readonly #tries: Try[] = [];
  readonly #behaviours: Behaviour[] = [];
  /** Install scripts change the tree for good, so they are run once. */
  #scripts: { readonly failure: string | null } | undefined;

  constructor(startable: Startable, setting: StartSearchSetting) {
    this.#startable = startable;
    this.#setting = setting;
  }

  async run(): Promise<StartResult> {
    const first = await this.#search(AS_LISTED);
    const started = first && (await this.#withFewestAdditions(first));
    const behaviour = mergeBehaviour(this.#behaviours);
    const hosts = behaviour.hosts.filter((host) => !host.includes(DUMMY_HOST));
    return {
      ...(started ? { outcome: 'started', probes: started.probes } : this.#failure()),
      tries: this.#tries.map(recordOf),
      behaviour: this.#behaviours.length > 0 ? { ...behaviour, hosts } : null,
    };
  }

  /** Depth first. A change that made no difference to the output is not built on. */
  async #search(plan: Plan, before?: Try): Promise<Try | undefined> {
    if (this.#isSpent() || this.#earlier(plan)) return undefined;
    const now = await this.#try(plan);
    if (!now || now.result === 'started') return now;
    if (
      now.outcome === 'no_sandbox' ||
      (now.detail === before?.detail && now.launch.bin === before.launch.bin)
    )
      return undefined;
    for (const next of nextPlans(this.#startable, now)) {
      const started = await this.#search(next, now);
      if (started) return started;
    }
    return undefined;
  }

  /** Each addition that is left becomes a public fault of the listing, so each is shown to be needed. */
  async #withFewestAdditions(first: Try): Promise<Try> {
    let best = first;
    for (const addition of first.plan.additions.filter((one) => !isScript(one)).reverse()) {
      const plan = { ...best.plan, additions: best.plan.additions.filter((other) => other !== addition) };
      const earlier = this.#earlier(plan);
      // A time-out may have come from a busy machine.
      if (earlier && earlier.result !== 'timed_out') continue;
      const without = await this.#try(plan);
      if (without?.result === 'started') best = without;
    }
    if (best.plan.additions.every(isScript) || this.#scripts) return best;
    // A client runs the install scripts, and they may provide what was missing.
    const additions = scriptAdditions(this.#startable, best);
    const scripted = additions.length > 0 ? await this.#try({ ...best.plan, additions }) : undefined;
    return scripted?.result === 'started' ? scripted : best;
  }

  /** `undefined` when the plan needs install scripts that failed. */
  async #try(plan: Plan): Promise<Try | undefined> {
    const { signal, secrets, onStep } = this.#setting;
    signal.throwIfAborted();
    if (plan.additions.some(isScript) && !(await this.#runScripts())) return undefined;
    const launch = launchOf(this.#startable, plan);
    const { bin } = launch;
    let verdict = this.#withoutBin();
    if (bin) {
      onStep(this.#tries.length === 0 ? 'starting it in the sandbox' : `trying again${changesIn(plan)}`);
      const watched = await probeInSandbox(
        this.#startable.installed.files,
        { ...launch, bin },
        this.#setting,
      );
      signal.throwIfAborted();
      this.#behaviours.push(watched.behaviour);
      verdict = verdictOn(launch, { ...watched, output: redactSecrets(watched.output, secrets) });
    }
    const tried = { ...verdict, plan, launch, key: keyOf(plan, launch) };
    this.#tries.push(tried);
    return tried;
  }

  #withoutBin(): TryVerdict {
    const names = this.#startable.installed.bins.map(({ name }) => name);
    const detail =
      names.length > 0
        ? `a client cannot choose among its bins: ${listed(names.slice(0, 10))}`
        : 'it has no bin to start';
    return { result: 'exited', outcome: 'exited', complaint: readComplaint(''), detail };
  }

  async #runScripts(): Promise<boolean> {
    const { files, runInstallScripts } = this.#startable.installed;
    if (!this.#scripts && runInstallScripts && files.kind === 'tree') {
      this.#setting.onStep('running its install scripts in the sandbox');
      const ran = await runInSandbox(
        { ...runInstallScripts, files: { ...files, writable: true } },
        this.#setting,
      );
      this.#behaviours.push(ran.behaviour);
      const failure = ran.interruption?.message ?? steadyWords(readComplaint(ran.output));
      this.#scripts = { failure: ran.succeeded ? null : failure };
    }
    return this.#scripts?.failure === null;
  }

  #earlier(plan: Plan): Try | undefined {
    const key = keyOf(plan, launchOf(this.#startable, plan));
    return this.#tries.find((tried) => tried.key === key);
  }

  #isSpent(): boolean {
    const timedOut = this.#tries.filter(({ result }) => result === 'timed_out');
    const reachedNetwork = this.#tries.some(
      (one) => one.result === 'list_failed' && one.complaint.lacksNetwork,
    );
    return reachedNetwork || this.#tries.length >= MAX_TRIES || timedOut.length >= MAX_TIMED_OUT_TRIES;
  }

  #failure(): Pick<StartResult, 'outcome' | 'detail'> {
    const [telling] = [
      this.#tries.findLast(({ result }) => result === 'list_failed'),
      ...MOST_TELLING.map((outcome) => this.#tries.findLast((tried) => tried.outcome === outcome)),
    ].filter((tried) => tried !== undefined);
    const scriptFailure = this.#scripts?.failure;
    if (typeof scriptFailure === 'string' && (!telling || this.#tries.at(-1)?.complaint.lacksBuild))
      return { outcome: 'install_script_failed', detail: scriptFailure };
    const { outcome = 'exited', detail } =
      telling ?? this.#tries.find(({ launch }) => launch.bin) ?? this.#tries[0] ?? {};
    return { outcome, detail };
  }
}

function keyOf({ additions }: Plan, { bin, args, env, url }: PackageLaunch): string {
  return JSON.stringify([bin?.name, args, Object.entries(env).sort(), url, additions.some(isScript)]);
}

function changesIn({ additions, values, url }: Plan): string {
  const changes = [
    ...additions.map(additionWords),
    ...[...values.keys()].map((name) => `another value for ${name}`),
    ...(url ? [`a relay to ${url}`] : []),
  ];
  return changes.length > 0 ? ` with ${listed(changes)}` : '';
}

function recordOf({ plan, launch, result, complaint }: Try): StartTry {
  const lastOutput = steadyWords(complaint);
  return {
    additions: plan.additions.map((addition) =>
      addition.value === undefined
        ? addition
        : { ...addition, value: plan.values.get(addition.name) ?? addition.value },
    ),
    command: launch.bin ? [launch.bin.name, ...launch.args] : [],
    variables: Object.keys(launch.env),
    result,
    ...(lastOutput !== '' && { lastOutput }),
  };
}
