import { isObject, type JsonObject, textOf } from '../../json/values.js';

/** How one source identifies a server. A name is an identifier, so it is never used as a title. */
export interface ServerIdentity {
  readonly name?: string;
  readonly title?: string;
  readonly version?: string;
  readonly homepage?: string;
  readonly repository?: string;
}

/** Reads a listing, a card or a `serverInfo`, in any of the spellings in use. */
export function identityOf(source: JsonObject): ServerIdentity {
  const { repository } = source;
  return {
    name: firstText(source.name),
    title: firstText(source.title, source.displayName, source.display_name),
    version: firstText(source.version),
    homepage: firstText(source.websiteUrl, source.website_url, source.homepage, source.website),
    repository: firstText(isObject(repository) ? repository.url : repository, source.repositoryUrl),
  };
}

export function firstText(...values: unknown[]): string | undefined {
  return values.map(textOf).find(Boolean)?.trim();
}
