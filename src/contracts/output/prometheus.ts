import { Registry } from 'prom-client';
import { gaugesIn } from '../../common/process/gauges.js';
import { visibleText } from '../../common/text/visible-text.js';
import { OUTCOMES } from '../outcomes.js';
import type { TestReport } from '../report.js';

/** Prometheus text, for a Pushgateway or the node exporter's textfile collector. */
export function prometheusOf(report: TestReport): Promise<string> {
  const { target, results, trend, uncovered, latency, parity } = report;
  const registry = new Registry();
  registry.setDefaultLabels({ target: visibleText(target) });
  const { plain, labelled } = gaugesIn(registry);
  plain('test_pass_ratio', 'Healthy results over all results, skipped ones included.', report.passRate);
  if (trend?.change != null) plain('test_pass_ratio_change', 'The change since the last run.', trend.change);
  plain('test_reachable', 'Whether the server answered.', Number(report.reachable));
  plain('test_started_timestamp_seconds', 'When the run began.', Date.parse(report.startedAt) / 1000);
  plain('test_duration_seconds', 'How long it took.', report.durationMs / 1000);
  if (uncovered) plain('test_uncovered_tools', 'Listed tools with no contract.', uncovered.length);
  labelled(
    'test_results',
    'Results by outcome.',
    Object.entries(OUTCOMES).map(([outcome, verdict]) => [
      { outcome, verdict },
      results.filter((result) => result.outcome === outcome).length,
    ]),
  );
  const healthy = new Map<string, boolean>();
  for (const { tools, outcome } of results) {
    for (const tool of tools) healthy.set(tool, outcome === 'healthy' && healthy.get(tool) !== false);
  }
  labelled(
    'test_tool_healthy',
    'Whether all results of a tool are healthy.',
    [...healthy].map(([tool, is]) => [{ tool }, Number(is)]),
  );
  labelled(
    'test_tool_latency_seconds',
    'The median of its healthy calls.',
    latency.map(({ tool, ms }) => [{ tool }, ms / 1000]),
  );
  labelled(
    'test_tool_slow',
    'Whether that is over twice its usual time.',
    latency.map(({ tool, slow }) => [{ tool }, Number(slow)]),
  );
  if (parity)
    labelled(
      'test_parity',
      'Comparisons with the second deployment.',
      Object.entries(parity).map(([state, count]) => [{ state }, count]),
    );
  return registry.metrics();
}
