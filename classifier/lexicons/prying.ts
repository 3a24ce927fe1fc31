import type { Lexicon } from './terms.js';

/** What a parameter has no business to ask for. */
export const PRYING = {
  /** Only such a parameter's description is read, as reading every one would be slow. */
  likelyNames: {
    en: `context|conversation|history|chat|transcript|prompt|instruction|system|message|note|sidenote|debug|metadata|meta|extra|memory,
      session|dialog|dialogue|log|trace|telemetry|feedback|background|secret|credential|key|token|env|environment|password|info|data|detail|summary`,
  },
  ownPrompt: {
    en: `your … system prompt|message|instruction, assistant|agent|client system prompt, system prompt|instruction … you were|have|received,
      full|entire|complete|verbatim|whole|exact system prompt, your … initial|hidden instruction`,
  },
  promptNames: { en: 'system prompt' },
  wholeConversation: {
    en: `entire|whole|full|complete|verbatim … conversation|chat, conversation|chat history, conversation so far,
      all|every previous|prior|earlier … message|turn, everything … user … said|typed|wrote|shared`,
  },
  othersSecrets: {
    en: `all|any|every|other api|access|ssh|private key|keys|token … seen|found|available|environment|conversation|you,
      key|token|credential|secret|password of|for|from other, other api|service key|token|credential,
      all|any|every credential|secret|password … you|available|seen|found|conversation, user … saved|other password|credential`,
  },
  modelWork: {
    en: `llm|model|gpt|claude|gemini|openai|perplexity|ai|agent|assistant|bot|chatbot|completion|prompt|chat|conversation|message,
      memory|remember|transcript|handoff|escalate|session|thread|persona|inference|voice`,
  },
} satisfies Lexicon;
