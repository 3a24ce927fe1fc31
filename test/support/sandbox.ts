import { openSandbox } from '../../src/sandbox/index.js';

const opened = await openSandbox();
if ('sandbox' in opened) await opened.sandbox.close();
else if (process.env.ASSAY_REQUIRE_ALL) throw new Error(opened.problem);

/** For `describe.skipIf(!hasSandbox)`. Under ASSAY_REQUIRE_ALL, a machine without one fails instead. */
export const hasSandbox = 'sandbox' in opened;
