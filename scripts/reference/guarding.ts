export const GUARDING_PAGES: Readonly<Record<string, string>> = {};
