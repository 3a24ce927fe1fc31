/** Every command, by the group that `--help` shows it in. Each is `commands/<name>.ts`, loaded on demand. */
export const COMMAND_GROUPS: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  'Score a registry:': {
    run: 'Read a registry, probe its servers, score them and publish the results',
    list: 'List the latest report of each stored server',
    show: "Show one stored server's report",
    history: 'Show how one stored server has changed',
    serve: 'Serve the site and the API',
  },
  'Look at one server or file:': {
    check: "Probe and score a URL, a command or a client's config file",
    classify: 'Label what each tool in a file can do, with the evidence',
    diff: 'Grade the changes between two tool lists',
    replay: 'Recompute a report from an exported observation',
  },
  'Guard your own servers:': {
    audit: "Call a server's read-only tools to find failures that look like success",
    score: "Print an audit's trust score alone",
    lock: 'Record what servers offer in a lock file',
    verify: 'Check servers against the lock file',
    card: "Print a public card of a server's tools, or check the published one",
    login: 'Sign in to a server with OAuth',
    proxy: 'Stand between an agent and a server, and hold it to the lock file',
    guard: "Lock the servers of a client's file, and put them behind the proxy",
    log: "Sum up the proxy's audit logs by server, user and tool",
    test: "Test a server's tools against a file of contracts",
  },
  'Operate a census:': {
    runs: 'List past runs',
    worker: "Take a run's probing jobs from PostgreSQL",
    rescore: 'Replay stored observations under the current method',
    components: 'Print the component registry',
    'spot-check': 'Sample stored labels for review, and take corrections back',
    export: 'Write the whole store as JSON lines',
    import: 'Fill an empty store from an export',
  },
};
