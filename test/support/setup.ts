import fc from 'fast-check';
import './loopback-only.mjs';

fc.configureGlobal({ seed: 20260728 });

// The developer's own proxy, database and colour settings must not reach the code under test.
for (const name of ['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY', 'NO_PROXY', 'DATABASE_URL', 'FORCE_COLOR']) {
  delete process.env[name];
  delete process.env[name.toLowerCase()];
}

// Each Node process that a test starts would spend a third of its start-up on reading these certificates.
delete process.env.NODE_EXTRA_CA_CERTS;

const guard = `--import=${new URL('./loopback-only.mjs', import.meta.url)}`;
if (!process.env.NODE_OPTIONS?.includes(guard)) {
  process.env.NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ''} ${guard}`.trim();
}
