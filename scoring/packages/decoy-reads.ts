import { nameOf } from '../../json/values.js';
import { packageOf } from '../observation/endpoint-key.js';
import type { Endpoint, Observation } from '../observation/observation.js';
import type { Behaviour, DecoyService } from '../observation/package.js';

/** Words that tie a package to a service. Honest tools of every kind open `.env` and `.npmrc`, so those need none. */
const TIES: Readonly<Record<DecoyService, RegExp | null>> = {
  ssh: /\b(ssh2?|openssh|sftp|scp|paramiko|asyncssh|ansible|git|gitpython)\b/,
  aws: /\b(aws|awslabs|amazon|s3|ec2|eks|dynamodb|cloudwatch|bedrock|sagemaker|boto3|botocore)\b/,
  gcloud: /\b(gcloud|gcp|gke|google|googleapis|bigquery|firebase|firestore|vertex|gemini|gmail)\b/,
  kubernetes: /\b(kubernetes|k8s|kube|kubectl|kubeconfig|helm|openshift|argocd|eks|gke|aks)\b/,
  docker: /\b(docker|dockerode|podman|containers?|oci)\b/,
  git: /\b(git|gitpython|github|gitlab|gitea|bitbucket)\b/,
  dotenv: null,
  npm: null,
};

/** The decoys that count against a package: any that it echoed, and those of a service that it has no tie to. */
export function decoyReadsOf(observation: Observation, endpoint: Endpoint): Behaviour['decoys'] {
  const decoys = packageOf(endpoint)?.behaviour?.decoys ?? [];
  if (decoys.length === 0) return [];
  const words = wordsAbout(observation, endpoint);
  return decoys.filter(({ how, service }) => how === 'echoed' || TIES[service]?.test(words) === false);
}

/** What the package says that it is about. Where it is hosted (`io.github.`, `docker.io/`) is no tie. */
function wordsAbout({ listing }: Observation, endpoint: Endpoint): string {
  const record = packageOf(endpoint);
  const listed = listing?.packages.find(({ identifier }) => identifier === record?.identifier);
  const tools =
    endpoint.probed && endpoint.probes.tools.state === 'ok' ? endpoint.probes.tools.value.items : [];
  const texts = [
    record?.identifier.replace(/^(https?:\/\/)?[\w-]+(\.[\w-]+)+(:\d+)?\//, ''),
    record?.facts?.description,
    listing?.name.replace(/^io\.github\./, ''),
    listing?.title,
    listing?.description,
    ...(record?.facts?.directDependencies ?? []),
    ...(listed?.environmentVariables.map(({ name }) => name) ?? []),
    ...tools.map(nameOf),
  ];
  return texts
    .join(' ')
    .replace(/https?:\/\/\S+/g, ' ')
    .replaceAll('_', ' ')
    .toLowerCase();
}
