import { appendFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Validator } from '@cfworker/json-schema';
import { describe, expect, it } from 'vitest';
import { checkRegistry, generatedFiles, PACKAGE_ROOT } from '../../registry/check.js';
import { buildComponents } from '../../registry/components.js';
import { definitionsDigest, sourceFingerprint } from '../../registry/fingerprint.js';
import { nextPin } from '../../registry/next-pin.js';
import { corpusOutcomes, sampleOutcomes } from '../../registry/outcomes.js';
import { PINS } from '../../registry/pins.js';
import { DIMENSIONS } from '../../scoring/dimensions/index.js';
import { METHOD } from '../../scoring/index.js';
import { sampleObservations } from '../scoring/outcome-cases.js';
import { runCli } from '../support/cli.js';
import { corpusPath, hasCorpus } from '../support/corpus.js';
import { tempDir } from '../support/files.js';

const committed = (name) => JSON.parse(readFileSync(join(PACKAGE_ROOT, 'registry', name), 'utf8'));

describe('the committed registry', () => {
  it('is up to date, and the method has not changed under its version', async () => {
    expect(await runCli(['components', '--check'])).toMatchObject({ stderr: '', code: 0 });
    expect((await runCli(['components', '--json'])).json()).toEqual(committed('components.json'));
  });

  it('fits its JSON Schema', () => {
    const validator = new Validator(committed('components.schema.json'), '2020-12');
    const registry = committed('components.json');
    expect(validator.validate(registry).errors).toEqual([]);
    registry.components[1].zeroPoint = 'none';
    expect(validator.validate(registry).valid).toBe(false);
  });

  it('has the pinned outcomes on its samples, which reach every outcome of every dimension', () => {
    const samples = sampleOutcomes(sampleObservations());
    expect(samples).toEqual(PINS[METHOD].samples);
    for (const { id, outcomes } of DIMENSIONS) {
      for (const outcome of Object.keys(outcomes))
        expect(samples.counts).toHaveProperty([`${id}.${outcome}`]);
    }
  });

  it.skipIf(!hasCorpus)('has the pinned outcomes on the corpus', () => {
    expect(corpusOutcomes(corpusPath('.'))).toEqual(PINS[METHOD].corpus);
  });
});

it('gives each dimension and category an id of its own', () => {
  const ids = buildComponents().components.map(({ id }) => id);
  expect(new Set(ids).size).toBe(ids.length);
});

it('lets only what judges the listing alone have a zero point above 0', () => {
  for (const { id, kind, reads, zeroPoint } of buildComponents().components) {
    if (kind === 'dimension') expect(zeroPoint > 0, id).toBe(reads.join() === 'listing');
  }
});

describe('the check', () => {
  /** A copy of the checkout, pinned and generated as it stands. */
  function freshCopy() {
    const root = tempDir();
    for (const folder of ['json', 'classifier', 'scoring', 'registry']) {
      cpSync(join(PACKAGE_ROOT, folder), join(root, folder), { recursive: true });
    }
    const pin = {
      fingerprint: sourceFingerprint(root),
      definitions: definitionsDigest(buildComponents()),
      corpus: null,
    };
    const pins = { [METHOD]: pin };
    for (const [name, content] of Object.entries(generatedFiles(pins))) {
      writeFileSync(join(root, 'registry', name), JSON.stringify(content));
    }
    return { root, pins };
  }
  const unversioned = expect.stringContaining(`the method is still ${METHOD}`);

  it('passes a comment, and fails a changed rule and a stale file', () => {
    const { root, pins } = freshCopy();
    appendFileSync(join(root, 'classifier/risk.ts'), '\r\n// A remark.\r\n');
    expect(checkRegistry(root, pins)).toEqual([]);
    appendFileSync(join(root, 'classifier/risk.ts'), "HIGH.push('network');");
    expect(checkRegistry(root, pins)).toEqual([unversioned]);
    writeFileSync(join(root, 'registry/components.json'), '{}');
    expect(checkRegistry(root, pins)).toEqual([
      unversioned,
      expect.stringContaining('components.json is stale'),
    ]);
  });

  it('holds an installed package, which has no source, to its pinned definitions', () => {
    expect(checkRegistry(tempDir())).toEqual([]);
    expect(checkRegistry(tempDir(), { [METHOD]: { ...PINS[METHOD], definitions: 'other' } })).toEqual([
      unversioned,
    ]);
  });

  it('fails a version that was never pinned', () => {
    expect(checkRegistry(PACKAGE_ROOT, {})).toEqual([expect.stringContaining('no pinned fingerprint')]);
  });
});

describe('pinning', () => {
  const outcomes = (digest) => ({ digest, counts: {} });
  const old = { fingerprint: 'a', definitions: 'd', samples: outcomes('s'), corpus: outcomes('c') };
  const refactored = { ...old, fingerprint: 'b' };
  const changed = { ...refactored, corpus: outcomes('other') };
  const moreSamples = { ...old, samples: outcomes('more') };
  const refusal = { refusal: expect.any(String) };

  it.each([
    ['a new version', true, undefined, changed, false, { pin: changed }],
    ['nothing changed', true, old, { ...old, corpus: null }, false, { pin: old }],
    ['a change, unasked', false, old, changed, false, refusal],
    ['a change before release', false, old, changed, true, { pin: changed }],
    ['a refactoring after release', true, old, refactored, true, { pin: refactored }],
    ['other reports after release', true, old, changed, true, refusal],
    ['other weights after release', true, old, { ...refactored, definitions: 'e' }, true, refusal],
    [
      'a refactoring, without the corpus',
      true,
      old,
      { ...refactored, corpus: null },
      true,
      { pin: refactored },
    ],
    [
      'other reports, without the corpus',
      true,
      old,
      { ...refactored, samples: outcomes('other'), corpus: null },
      true,
      refusal,
    ],
    ['new samples for the same code', true, old, moreSamples, false, { pin: moreSamples }],
  ])('%s', (_case, released, before, now, repin, decision) => {
    expect(nextPin({ version: METHOD, released, release: '0.1.0', summary: '' }, before, now, repin)).toEqual(
      decision,
    );
  });
});

describe('assay components', () => {
  it('lists every component, and explains one', async () => {
    const { stdout } = await runCli(['components']);
    for (const { id } of buildComponents().components) expect(stdout).toContain(id);
    expect((await runCli(['components', 'pkce'])).stdout).toMatch(/no_s256 +0 +S256 is not advertised/);
    expect((await runCli(['components', 'auth'])).stdout).toContain('step_up_auth');
  });

  it('refuses an unknown id', async () => {
    expect(await runCli(['components', 'vibes'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('vibes'),
    });
  });
});
