import { type Xml, xml } from '../../common/text/xml.js';
import { OUTCOMES } from '../outcomes.js';
import type { ContractResult, TestReport } from '../report.js';

const seconds = (ms: number) => (ms / 1000).toFixed(3);

/** JUnit XML. A server that could not be reached is an error, where a broken contract is a failure. */
export function junitOf(report: TestReport): string {
  const { results, file, target, failed, skipped, passRate, durationMs, startedAt } = report;
  const errors = results.filter(({ outcome }) => outcome === 'unreachable').length;
  const counts = xml`tests="${results.length}" failures="${failed - errors}" errors="${errors}" skipped="${skipped}" time="${seconds(durationMs)}"`;
  return xml`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="assay test" ${counts}>
  <testsuite name="${file}" ${counts} timestamp="${startedAt.slice(0, 19)}">
    <properties>
      <property name="target" value="${target}"/>
      <property name="passRate" value="${passRate}"/>
    </properties>
${results.map((result) => testCase(result, file))}  </testsuite>
</testsuites>
`.markup;
}

function testCase(result: ContractResult, file: string): Xml {
  const { name, kind, line, durationMs } = result;
  const place = line === null ? xml`` : xml` file="${file}" line="${line}"`;
  return xml`    <testcase name="${name}" classname="${kind}"${place} time="${seconds(durationMs)}">${verdictOf(result)}</testcase>\n`;
}

function verdictOf({ outcome, message, problems }: ContractResult): Xml {
  if (OUTCOMES[outcome] === 'passed') return xml``;
  if (outcome === 'skipped') return xml`<skipped message="${message ?? ''}"/>`;
  const tag = outcome === 'unreachable' ? 'error' : 'failure';
  const lines = problems.map((problem) => xml`${problem.outcome}: ${problem.message}\n`);
  return xml`<${tag} type="${outcome}" message="${message ?? ''}">${lines}</${tag}>`;
}
