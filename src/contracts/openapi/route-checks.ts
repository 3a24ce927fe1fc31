import { UnobservableError } from '../../common/errors.js';
import { refuseMistakes } from '../../common/files/file-mistakes.js';
import type { Deployment } from '../deployment/deployment.js';
import type { Suite } from '../file/load-contracts.js';
import type { Problem } from '../outcomes.js';
import { type ContractResult, judged } from '../report.js';
import { compareRoute } from './compare-route.js';
import { findRoute } from './find-route.js';
import { readDocument } from './read-document.js';

/**
 * Finds each mapped operation now, so that a wrong name is reported before any call. The function that it
 * gives compares them, once the tools are listed.
 */
export async function prepareRouteChecks(
  { file, source, folder }: Suite,
  deployment: Deployment,
): Promise<() => ContractResult[]> {
  if (!file.openapi) return () => [];
  const access = {
    folder,
    http: deployment.http,
    credentials: deployment.credentialsOf(file.defaults?.tier),
  };
  const document = await readDocument(file.openapi.document, access).catch((error: unknown) => {
    if (error instanceof UnobservableError) return error.message;
    throw error;
  });
  const checks = Object.entries(file.openapi.operations).map(([tool, given]) => {
    const mapping = typeof given === 'string' ? { operation: given } : given;
    const route = typeof document === 'string' ? undefined : findRoute(document, mapping.operation);
    return { tool, mapping, route, path: ['openapi', 'operations', tool] };
  });
  refuseMistakes(
    source,
    checks
      .filter(({ route }) => !route && typeof document !== 'string')
      .map(({ path, mapping }) => ({ path, problem: `the document has no operation ${mapping.operation}` })),
  );
  return () =>
    checks.map(({ tool, mapping, route, path }) => {
      const name = `${tool} against ${mapping.operation}`;
      const subject = {
        name,
        kind: 'openapi',
        tool,
        tools: [tool],
        line: source.lineOf(path) ?? null,
      } as const;
      const failed = (outcome: Problem['outcome'], message: string) =>
        judged(subject, [{ outcome, message }]);
      if (!route) return failed('unreachable', String(document));
      if (!deployment.tools) return failed('unreachable', 'the tools could not be listed');
      const definition = deployment.tools.get(tool);
      if (!definition) return failed('tool_missing', `the server lists no tool ${tool}`);
      const { problems, ...details } = compareRoute(definition, route, mapping);
      return judged(subject, problems, details);
    });
}
