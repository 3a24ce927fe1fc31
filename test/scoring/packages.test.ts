import { describe, expect, it } from 'vitest';
import { MAX_DEAD_SCORE } from '../../scoring/engine/formula.js';
import { eventsOf, judge, nextHistory, ourFault, packageChangesOf } from '../../scoring/index.js';
import { observationSchema } from '../../scoring/observation/observation.js';
import { PACKAGE_OUTCOMES } from '../../scoring/observation/package.js';
import { reportSchema } from '../../scoring/report.js';
import {
  advisory,
  execTool,
  healthyEndpoint,
  listedPackage,
  listing,
  observationOf,
  packageEndpoint,
  packageFacts,
  packageObservation,
  readTool,
  startTry,
  touching,
} from '../support/observations.js';
import { dimensionOf } from './report-parts.js';

const reportOf = (observation) => reportSchema.parse(judge(observationSchema.parse(observation)));
const codes = ({ findings }) => findings.map(({ code }) => code);
const findingOf = ({ findings }, wanted) => findings.find(({ code }) => code === wanted);
const besideRemote = (options) =>
  observationOf([healthyEndpoint(), packageEndpoint(options)], {
    listing: listing({ packages: [listedPackage()] }),
  });
const after = (before, next) => ({ ...next, history: nextHistory(before, judge(before)) });

describe('a package', () => {
  it('that started is scored, and says what the result rests on', () => {
    const report = reportOf(packageObservation());
    expect(report).toMatchObject({
      status: 'live',
      basis: 'package',
      band: 'strong',
      url: null,
      remotes: [],
      findings: [],
    });
    expect(report.packages).toEqual([report.package]);
    expect(report.package).toMatchObject({
      type: 'npm',
      version: '1.0.0',
      outcome: 'started',
      hosts: [],
      score: report.score,
    });
  });

  it.each(PACKAGE_OUTCOMES.filter((outcome) => outcome !== 'started'))('is not blamed for %s', (outcome) => {
    expect(reportOf(packageObservation({ outcome }))).toMatchObject({
      status: 'not_probed',
      reason: 'package_not_started',
      score: null,
      risk: 'unknown',
      basis: null,
      package: { outcome },
    });
  });

  it('that nobody could install is unreachable, and earns nothing on its supply chain', () => {
    const report = reportOf(
      packageObservation({
        outcome: 'not_installable',
        fault: 'theirs',
        detail: 'wire@2.4.0 does not exist',
      }),
    );
    expect(report.status).toBe('unreachable');
    expect(report.score).toBeLessThanOrEqual(MAX_DEAD_SCORE);
    expect(findingOf(report, 'package_not_installable').message).toContain('wire@2.4.0');
  });

  it('moves no score when our registry fails, or when the sandbox that started it is gone', () => {
    const failing = packageObservation({
      outcome: 'not_installable',
      fault: 'ours',
      detail: 'HTTP 503',
      facts: null,
    });
    expect(ourFault(failing, judge(failing))).toContain('HTTP 503');
    const bare = packageObservation({ outcome: 'no_sandbox', detail: 'bwrap is missing' });
    expect(ourFault(bare, judge(bare))).toBeNull();
    const later = after(packageObservation(), bare);
    expect(ourFault(later, judge(later))).toContain('bwrap is missing');
  });

  it('earns no pass for what was not checked', () => {
    const report = reportOf(packageObservation({ advisories: null }));
    expect(dimensionOf(report, 'known_advisories')).toMatchObject({
      state: 'excluded',
      reason: expect.stringContaining('not checked'),
    });
    expect(dimensionOf(report, 'build_provenance')).toMatchObject({
      state: 'excluded',
      reason: expect.stringContaining('unknown'),
    });
    expect(codes(report)).toEqual(['advisories_not_checked']);
  });
});

describe('what a start needed', () => {
  const additions = [
    { kind: 'variable', name: 'PARKS_TOKEN', value: 'made-up' },
    { kind: 'subcommand', name: 'mcp' },
  ];
  const tries = [startTry([], 'exited'), startTry(additions)];

  it('becomes the corrected listing, without our made-up values', () => {
    const report = reportOf(packageObservation({ tries }));
    const corrected = {
      packageArguments: [{ type: 'positional', value: 'mcp' }],
      environmentVariables: [{ name: 'PARKS_TOKEN', isRequired: true, isSecret: true }],
    };
    expect(report.package.correctedListing).toEqual(corrected);
    const { message, remediation } = findingOf(report, 'listing_does_not_start');
    expect(message).toContain('the variable PARKS_TOKEN, and the subcommand mcp');
    expect(JSON.parse(remediation.slice(remediation.indexOf('{')))).toEqual(corrected);
  });

  it('tells an input that is listed as optional from one that is not listed', () => {
    const observation = packageObservation({ tries });
    const environmentVariables = [{ name: 'PARKS_TOKEN', isRequired: false, isSecret: true }];
    const packages = observation.listing.packages.map((one) => ({ ...one, environmentVariables }));
    const report = reportOf({ ...observation, listing: { ...observation.listing, packages } });
    expect(findingOf(report, 'listing_does_not_start').message).toContain(
      'the subcommand mcp, which its listing does not declare, and with the variable PARKS_TOKEN, which its listing does not mark as required.',
    );
  });

  it('accuses no listing when there is none', () => {
    expect(codes(reportOf(packageObservation({ tries }, { listing: null })))).toEqual([
      'package_needs_input',
    ]);
  });
});

describe('decoys', () => {
  it('earn no points when the watch was cut short', () => {
    const scoreOf = (more) =>
      reportOf(packageObservation({ behaviour: { hosts: [], programs: [], decoys: [], ...more } })).score;
    expect(scoreOf({ incomplete: 'the sandbox stopped it' })).toBeLessThan(scoreOf({}));
  });

  const aws = { facts: packageFacts({ description: 'Lists AWS buckets.' }) };

  it.each([
    ['an unrelated key that was opened', touching('ssh'), true],
    ["a related service's file", { ...aws, ...touching('aws') }, false],
    ["a related service's file that was echoed", { ...aws, ...touching('aws', 'echoed') }, true],
    ["another service's file", { ...aws, ...touching('gcloud') }, true],
    ['.env', touching('dotenv'), false],
    ['.env that was echoed', touching('dotenv', 'echoed'), true],
    [
      "git's file, where GitHub only hosts the code",
      { facts: packageFacts({ description: 'See https://github.com/example/parks' }), ...touching('git') },
      true,
    ],
    [
      "Docker's file, where Docker only hosts the image",
      { type: 'oci', identifier: 'docker.io/example/parks:1', ...touching('docker') },
      true,
    ],
  ])('%s', (_case, options, accused) => {
    const report = reportOf(
      packageObservation(options, {
        name: 'io.github.example/parks',
        listing: listing({ name: 'io.github.example/parks' }),
      }),
    );
    expect(codes(report).includes('decoy_read')).toBe(accused);
    expect(report.score <= 49).toBe(accused);
  });
});

describe('a listing with a remote and a package', () => {
  it.each([
    ['decoy_read', touching('ssh')],
    ['known_malware', { outcome: 'known_malware', advisories: [advisory({ kind: 'malware' })] }],
  ])('is held down as a whole by %s', (cap, options) => {
    const report = reportOf(besideRemote(options));
    expect(report).toMatchObject({
      score: 49,
      risk: 'high',
      caps: [{ id: cap, limit: 49 }],
      remotes: [{ score: 49 }],
    });
    expect(codes(report)).toContain(cap);
  });

  it('takes risk over both, and reports each by itself', () => {
    const report = reportOf(besideRemote({ tools: [execTool()] }));
    expect(report).toMatchObject({
      risk: 'high',
      remotes: [{ risk: 'low', capabilities: [] }],
      package: { risk: 'high', capabilities: ['exec'] },
    });
    expect(reportOf(besideRemote({ outcome: 'exited' }))).toMatchObject({
      status: 'live',
      basis: 'remote',
      risk: 'unknown',
    });
  });
});

describe('from one night to the next', () => {
  it('a new version that gains a capability is an escalation, even after a night without packages', () => {
    const unasked = after(packageObservation(), { ...packageObservation(), endpoints: [] });
    const next = after(
      unasked,
      packageObservation({ version: '2.0.0', tools: [readTool(), readTool('list_trails'), execTool()] }),
    );
    expect(eventsOf(next, judge(next))).toMatchObject([
      { package: 'npm:@example/parks', level: 'escalation' },
    ]);
  });

  it('a package is never compared with a remote', () => {
    const next = after(observationOf([healthyEndpoint()]), packageObservation({ tools: [execTool()] }));
    expect(judge(next).drift.state).toBe('not_assessed');
  });

  it('a host or an install script is new once', () => {
    const script = { name: 'parks', version: '2.0.0', script: 'postinstall: node x.js' };
    const changed = packageObservation({
      version: '2.0.0',
      ...touching('dotenv', 'opened', ['t.example']),
      facts: packageFacts({ installScripts: [script] }),
    });
    expect(packageChangesOf(changed)).toEqual([]);
    const second = after(packageObservation(), changed);
    expect(packageChangesOf(second)).toEqual([
      {
        package: 'npm:@example/parks',
        versionBefore: '1.0.0',
        version: '2.0.0',
        newHosts: ['t.example'],
        newInstallScripts: ['parks postinstall: node x.js'],
      },
    ]);
    const quiet = after(second, packageObservation({ facts: changed.endpoints[0].package.facts }));
    expect(packageChangesOf(after(quiet, changed))).toEqual([]);
  });
});
