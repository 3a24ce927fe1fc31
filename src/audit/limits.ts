/** For talking to the server. The rest of 30 s is for starting, ending the session and stopping a process. */
export const AUDIT_BUDGET_MS = 23_000;
/** A longer wait could outlast the budget, and a hang would then go unproven. */
export const LONGEST_TIMEOUT_MS = 15_000;
/** Tools that the user names don't count. */
export const MAX_TOOLS = 10;
/** Classifying and solving schemas block the process, and a stranger chooses how much there is of it. */
export const PLANNING_MS = 3_000;

const STARTING_MS = 2_000;

/** The budget of a process that took `uptimeMs` to start. However slow that was, the server keeps half. */
export function budgetAfter(uptimeMs: number): number {
  return Math.max(AUDIT_BUDGET_MS / 2, AUDIT_BUDGET_MS - Math.max(0, uptimeMs - STARTING_MS));
}
