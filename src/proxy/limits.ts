import { DEFAULT_MAX_BYTES } from '../net/index.js';

const MINUTE_MS = 60_000;

export const DEFAULT_PORT = 4444;
export const MCP_PATH = '/mcp';
/** The longest silence of the server on one request. Progress starts it afresh. */
export const DEFAULT_SILENCE_MS = MINUTE_MS;
export const DEFAULT_CHECK_INTERVAL_MS = MINUTE_MS;
export const DEFAULT_RETRIES = 2;
/** The wait before the first retry. It doubles for each later one. */
export const RETRY_WAIT_MS = 100;
/** A call waits for the check, so a page of it gets no longer than this. */
export const CHECK_TIMEOUT_MS = 10_000;
/** How long a time-out is held off while the agent owes the server an answer. */
export const AGENT_ANSWER_WAIT_MS = 10 * MINUTE_MS;
export const HEARTBEAT_MS = 15_000;

export const MAX_MESSAGE_BYTES = DEFAULT_MAX_BYTES;
export const MAX_BATCH_SIZE = 100;
/** What may wait for a reader that has stopped reading. */
export const MAX_UNREAD_BYTES = 2 * DEFAULT_MAX_BYTES;
/** How long an agent that is behind in reading may delay other requests on a single channel. */
export const SLOW_AGENT_WAIT_MS = 2_000;
/** The server's own messages that are kept until the agent opens a stream. */
export const MAX_BACKLOG = 100;
/** With this many requests unanswered, or this many bytes of them, standard input is read no further. */
export const MAX_STDIO_REQUESTS = 256;
export const MAX_STDIO_BYTES = 8 * MAX_MESSAGE_BYTES;
export const MAX_SESSIONS = 1000;
/** Each session of a command is a process. */
export const MAX_COMMAND_SESSIONS = 32;
export const IDLE_SESSION_MS = 30 * MINUTE_MS;
/** Of a method or a tool's name in the log. */
export const MAX_LOGGED_NAME_LENGTH = 200;
