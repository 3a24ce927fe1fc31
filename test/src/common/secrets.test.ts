import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { redactMessage, redactSecrets } from '../../../src/common/secrets/index.js';
import { secretsOfTarget } from '../../../src/mcp/target-secrets.js';

const KEY = 'Zk3vQ9xLm2Rw8TbN5cYh7JpD';

describe('a target as it is shown', () => {
  it.for([
    ['https://ann:hunter22@a.example/mcp', 'https://a.example/mcp'],
    [
      'https://a.example/mcp?api_key=hunter22&region=eu',
      'https://a.example/mcp?api_key=[redacted]&region=eu',
    ],
    [`https://a.example/mcp?k=${KEY}`, 'https://a.example/mcp?k=[redacted]'],
    [`https://a.example/s/${KEY}/mcp`, 'https://a.example/s/[redacted]/mcp'],
    ['https://a.example/weather-forecast-server-v2/mcp?author=ann&keyword=x', null],
  ])('%s', ([url, shown]) => {
    expect(secretsOfTarget({ kind: 'http', url }).shown).toBe(shown ?? url);
  });

  it.for([
    [['--api-key', 'hunter22', '--port', '80'], '--api-key [redacted] --port 80'],
    [
      ['-c', `node a.js --token 'hunter22' --max-tokens 4096`],
      '-c node a.js --token [redacted] --max-tokens 4096',
    ],
    [['--token=hunter22'], '--token=[redacted]'],
    [['-e', 'DB_PASSWORD=hunter22'], '-e DB_PASSWORD=[redacted]'],
    [['--header', 'Authorization: Bearer hunter22'], '--header Authorization: [redacted]'],
    [['--db=postgres://ann:hunter22@db.example/app'], '--db=postgres://db.example/app'],
    [['{"apiKey":"hunter22","a":"b"}'], '{"apiKey":"[redacted]","a":"b"}'],
  ])('%j', ([args, shown]) => {
    const found = secretsOfTarget({ kind: 'stdio', command: 'server', args });
    expect(found.shown).toBe(`server ${shown}`);
    expect(found.secrets).toContain('hunter22');
  });

  it('leaves an ordinary command alone', () => {
    const args = ['-y', '@scope/server-auth@1.2.3', '--no-auth', '--verbose', './data'];
    expect(secretsOfTarget({ kind: 'stdio', command: 'npx', args })).toEqual({
      shown: `npx ${args.join(' ')}`,
      secrets: [],
    });
  });
});

describe('redacting', () => {
  it('finds a secret in keys, encoded, and cut short', () => {
    const secret = `${KEY}+/=`;
    const echoed = { [secret]: [`a ${encodeURIComponent(secret)} b`, `bad token ${secret.slice(0, 16)}…`] };
    expect(redactSecrets(echoed, [secret])).toEqual({
      '[redacted]': ['a [redacted] b', 'bad token [redacted]…'],
    });
  });

  it('lets no weak secret corrupt a tag or a longer word', () => {
    const result = { state: 'failed', detail: 'unfailed, failed' };
    expect(redactSecrets(result, ['failed'])).toEqual({ state: 'failed', detail: 'unfailed, [redacted]' });
  });

  it('finds a secret as a form encodes it', () => {
    expect(redactSecrets('sent open+sesame%21', ['open sesame!'])).toBe('sent [redacted]');
  });

  it('hides a short secret inside a word of a message, and a longer one that holds it whole', () => {
    expect(redactMessage('keyhunter2 hunter2-admin', ['hunter2', 'hunter2-admin'])).toBe(
      'key[redacted] [redacted]',
    );
  });

  it('leaves no secret in any text', () => {
    const secrets = fc.string({ minLength: 12 });
    fc.assert(
      fc.property(secrets, fc.string(), (secret, around) => {
        expect(redactSecrets(`${around}${secret}${around}${secret}`, [secret])).not.toContain(secret);
      }),
    );
  });
});
