#!/usr/bin/env node
import { serve } from './serve.mjs';

serve({
  tool: 'get_slug',
  description: 'Returns the URL slug of a title: in lower case, with a dash between its words.',
  input: 'title',
  inputDescription: 'The title, such as "Hello, World".',
  answer: (title) => (title.toLowerCase().match(/[a-z0-9]+/g) ?? []).join('-'),
});
