import { isDead } from '../../../scoring/index.js';
import { type History, UPTIME_RUNS } from '../../../scoring/observation/history.js';
import type { Status } from '../../../scoring/report.js';
import type { Blobs } from '../../store/blobs.js';
import { packHistory } from '../../store/packing/history.js';
import { UP_STATUSES } from '../../store/runs/run-summary.js';
import type { ServerMemory } from '../../store/server-memory.js';

/** The history for a server's next observation, with tonight's status counted in its uptime. */
export function nextPast(
  history: Omit<History, 'uptime'>,
  status: Status,
  memory: ServerMemory,
  blobs: Blobs,
): Pick<ServerMemory, 'uptime' | 'history'> {
  const tonight = UP_STATUSES.includes(status) ? '1' : isDead(status) ? '0' : '';
  const uptime = (memory.uptime + tonight).slice(-UPTIME_RUNS);
  if (uptime === '' && !history.packages) return { uptime, history: null };
  const counts = { runs: uptime.length, up: uptime.replaceAll('0', '').length };
  return { uptime, history: packHistory({ ...history, uptime: counts }, blobs) };
}
