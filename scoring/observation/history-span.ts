/** How long an escalation or a breaking change counts against a server. */
export const HISTORY_DAYS = 30;

/** Uptime counts this many of a server's latest observations: a month, at one run a night. */
export const UPTIME_RUNS = 30;
