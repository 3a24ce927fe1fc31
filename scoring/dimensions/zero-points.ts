// The zero points that dimensions share, each with its reason.
export const NO_HANDSHAKE = {
  zeroPoint: 0,
  zeroPointReason: 'A dead server completes no handshake.',
} as const;
export const NO_REPLIES = {
  zeroPoint: 0,
  zeroPointReason: 'A dead server sends no MCP reply, and refusing everything is not refusing rightly.',
} as const;
export const NO_LISTS = {
  zeroPoint: 0,
  zeroPointReason: 'A dead server lists nothing, and a list that was not read earns nothing.',
} as const;
export const NO_SIGN_IN = {
  zeroPoint: 0,
  zeroPointReason: 'A dead server offers nothing to sign in to, whatever its host still publishes.',
} as const;
export const LISTING_ALONE = {
  zeroPoint: 4,
  zeroPointReason: 'It judges the listing alone, which a dead server still has.',
} as const;
export const NOT_INSTALLED = {
  zeroPoint: 0,
  zeroPointReason: 'A package that cannot be installed earns nothing for what it does not contain.',
} as const;
