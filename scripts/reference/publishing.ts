export const PUBLISHING_PAGES: Readonly<Record<string, string>> = {};
