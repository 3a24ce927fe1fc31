// Writes schemas/ from the definitions that read the files. A test fails while it is stale.
import { replaceFile } from '../src/common/files/write-file.js';
import { contractsJsonSchema } from '../src/contracts/file/schema.js';
import { credentialsJsonSchema } from '../src/credentials/credentials-file.js';
import { policyJsonSchema } from '../src/gate/policy/policy.js';
import { decisionsJsonSchema } from '../src/web/decisions-file.js';

for (const [name, schema] of Object.entries({
  contracts: contractsJsonSchema(),
  credentials: credentialsJsonSchema(),
  decisions: decisionsJsonSchema(),
  policy: policyJsonSchema(),
})) {
  await replaceFile(`schemas/${name}.schema.json`, `${JSON.stringify(schema, null, 2)}\n`);
}
