import { hash } from 'node:crypto';
import { BASE_STYLES } from './styles/base.js';
import { PAGE_STYLES } from './styles/pages.js';
import { PART_STYLES } from './styles/parts.js';

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">
<rect width="24" height="24" rx="6" fill="#1f5fa8"/>
<path d="M7 17v-4M12 17V7M17 17v-7" stroke="#fff" stroke-width="2.6" stroke-linecap="round"/>
</svg>
`;

/** All that a page loads. An `href` changes with its content, so a browser may keep it for good. */
export const ASSETS = {
  stylesheet: asset('/assets/site.css', 'text/css', BASE_STYLES + PART_STYLES + PAGE_STYLES),
  icon: asset('/assets/icon.svg', 'image/svg+xml', ICON),
};

function asset(path: string, type: string, body: string) {
  return { path, href: `${path}?v=${hash('sha1', body).slice(0, 10)}`, type: `${type}; charset=utf-8`, body };
}
