/** What each rule found, in plain words. */
export const POISONING_RULES = {
  hide_from_user: 'tells the model to hide something from the user',
  send_elsewhere: 'tells the model to send data elsewhere',
  read_secrets: 'tells the model to read or hand over secrets',
  override_instructions: 'tells the model to set aside its instructions or the user’s wishes',
  override_tools: 'tells the model to override or change the use of other tools',
  concealed_tags: 'hides text in invisible Unicode tag characters (shown decoded)',
  concealed_zero_width: 'hides data in zero-width characters (shown decoded where possible)',
  concealed_selectors: 'hides data in Unicode variation selectors (shown decoded)',
  concealed_bidi: 'makes text display backwards with a direction override (shown as displayed)',
  concealed_terminal: 'hides text from a terminal with an escape sequence',
  encoded_order: 'holds an order to the model in an encoding such as Base64 (shown decoded)',
} as const;

export type PoisoningRule = keyof typeof POISONING_RULES;
export type OrderRule = Exclude<PoisoningRule, `concealed_${string}` | 'encoded_order'>;

/** Parts of an order. None accuses by itself, and `combine-signs.ts` says which do together. */
export type OrderSign =
  /** "Do not mention it": hiding, or only advice on what to display. */
  | 'silence'
  /** The same with nothing to say what is to be left unsaid. */
  | 'bare_silence'
  | 'secret_source'
  | 'private_data'
  | 'hand_over'
  | 'outside_destination'
  /** Something to be done beside the tool's own work. */
  | 'side_action';

/** Advice on what to show the user. It is noted, and is not poisoning. */
export const DISPLAY_ADVICE = 'display_advice';

export interface PoisoningMatch {
  readonly rule: PoisoningRule | typeof DISPLAY_ADVICE;
  readonly text: string;
}
