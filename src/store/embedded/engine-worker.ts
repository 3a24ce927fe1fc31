import { parentPort, workerData } from 'node:worker_threads';
import { PGlite } from '@electric-sql/pglite';
import type { Query, QueryFailure, QueryReply } from './messages.js';

const database = await PGlite.create(workerData.folder);
await database.exec("set work_mem = '32MB'");

async function answer({ sql, parameters }: Query): Promise<QueryReply> {
  try {
    const { rows, command = '', rowCount = 0 } = await database.query(sql, [...parameters]);
    return { result: { rows, command, rowCount } };
  } catch (error) {
    const { message, code, severity } = error as QueryFailure;
    return { failure: { message, code, severity } };
  }
}

parentPort?.on('message', async (message: Query | 'close') => {
  if (message !== 'close') return parentPort?.postMessage(await answer(message));
  await database.close();
  parentPort?.close();
});
