/** The text as one word of shell code. */
export const shellQuote = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** Quotes only where that is needed. */
export const asWord = (text: string): string => (/^[\w/.:@+-]+$/.test(text) ? text : shellQuote(text));
