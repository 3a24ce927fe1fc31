#!/usr/bin/env node
// The package was published without this file.
await import('./build/calendar.mjs');
