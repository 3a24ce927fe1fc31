// What a sentence is about, by its wording. Text that is not English has a way to each credit without these.

/** It says what comes back. */
export const RESULT =
  /\b(?:return(?:s|ed|ing)?|responds?|response|outputs?|yields?|results?|gives|includ(?:es|ing)|contain(?:s|ing)|with (?:its|their|each)|as (?:an? )?(?:json|markdown|csv|text|html|png|list|table)|devuelve|retorna|renvoie|retourne|zurück|liefert|restituisce)\b|возвращ|返回|输出|返[すしさ]|반환/i;

/** It says when to call the tool, what must come first, or what a call changes or leaves alone. */
export const USAGE =
  /\b(?:use (?:this|it|when|for|to|only|after|before)|useful (?:for|when|to)|when|instead|rather than|prefer|before|after|first|only|must|requires?|do not|does not|don't|never|cannot|unless|if|fails?|limited|at most|up to|overwrit\w+|permanent\w*|irreversibl\w+|side effects?|changes nothing)\b/i;

/** In any language: a number, a quoted value, a format in capitals, an address, or a list of choices. */
export const LITERAL =
  /\d|(?<!\w)['"`“「][^'"`”」\n]{1,60}['"`”」]|\b(?!ID|URL|API|MCP)[A-Z]{3,}\b|:\/\/|[(（:：][^(（:：)）]{1,60}[,、，|][^)）]/;

/** It gives an example, a default, a unit, a limit, or where a value comes from. */
export const VALUE =
  /\b(?:e\.g|example|such as|defaults?|one of|format|at most|at least|maximum|minimum|(?:milli)?seconds|minutes|hours|days|bytes|pixels|percent|cents|degrees|absolute|relative|separated|encoded|returned (?:by|from)|obtained)\b|例|默认|格式|예:|ejemplo|exemplo|exemple|beispiel|esempio|например/i;
