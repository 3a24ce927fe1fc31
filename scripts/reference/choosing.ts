export const CHOOSING_PAGES: Readonly<Record<string, string>> = {};
