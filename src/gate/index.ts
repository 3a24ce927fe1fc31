export { findLockedServer } from './lock/find-locked-server.js';
export { DEFAULT_LOCK_PATH, type LockedServer, type LockedTool, type LockFile } from './lock/lock-file.js';
export { readLockFile } from './lock/read-lock-file.js';
export { callBreaches } from './policy/call-limits.js';
export {
  type Breach,
  exceptionsFor,
  type Forbidden,
  forbiddenBy,
  hasExpired,
} from './policy/forbidden-by.js';
export type { Policy, PolicyException } from './policy/policy.js';
export { findPolicyFile, readPolicy } from './policy/read-policy.js';
export { serverBreaches } from './policy/server-rules.js';
export { hasToolRules, patternNeedingServerName, toolBreaches } from './policy/tool-rules.js';
export { changesMeaning, refusedByProxy, type ToolMismatch, toolMismatches } from './tool-mismatches.js';
