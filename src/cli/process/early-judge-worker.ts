import { parentPort } from 'node:worker_threads';
import { prepareClassifier } from '../../../classifier/index.js';
import { judge } from '../../../scoring/index.js';

prepareClassifier();
parentPort?.once('message', (observation) => parentPort?.postMessage(judge(observation)));
