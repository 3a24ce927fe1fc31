export const CENSUS_PAGES: Readonly<Record<string, string>> = {};
