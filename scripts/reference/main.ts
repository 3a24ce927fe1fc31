import { replaceFile } from '../../src/common/files/write-file.js';
import { REFERENCE_PAGES } from './pages.js';

for (const [path, text] of Object.entries(REFERENCE_PAGES)) await replaceFile(path, text);
