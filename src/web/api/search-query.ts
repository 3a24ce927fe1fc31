import { z } from '@hono/zod-openapi';
import { CAPABILITIES, RISKS } from '../../../classifier/types.js';
import { FINDINGS } from '../../../scoring/findings/catalogue.js';
import { BANDS, STATUSES } from '../../../scoring/report.js';
import { SORTS } from '../../store/queries/index.js';
import { exactly, listOf, numberFrom, optional, pageParameters } from './parameters.js';

export const MAX_SEARCH_LENGTH = 300;

/** The parameters of a search; what it gives is a `SearchRequest`. */
export const searchQuerySchema = exactly({
  q: optional(
    z.string().max(MAX_SEARCH_LENGTH),
    "Words to find. All must be in the listing's name, title and description, or in one tool's name and description.",
  ),
  status: listOf(z.enum(STATUSES), 'Any of these statuses.'),
  risk: listOf(
    z.enum(RISKS),
    'Any of these risks. `low` needs the tools of every remote and package to have been seen.',
  ),
  band: listOf(z.enum(BANDS), 'Any of these bands.'),
  capability: listOf(z.enum(CAPABILITIES), 'Has all of these capabilities.'),
  lacks: listOf(
    z.enum(CAPABILITIES),
    'Has none of these, as seen in the last seven days on every package and every remote that is not dead.',
  ),
  minScore: optional(
    numberFrom(0, 100),
    'The least score. A server that asks for sign-in matches only if `status` names `auth_required`.',
  ),
  finding: listOf(z.enum(Object.keys(FINDINGS)), 'Has all of these findings.'),
  sort: optional(
    z.enum(SORTS),
    '`score` (default): live servers first, best first. `relevance`: an exact name first, then by where the words are. `tools`: most first. `updated`: newest listing first.',
  ),
  ...pageParameters(),
});
