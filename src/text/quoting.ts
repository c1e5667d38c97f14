/** The text as one word of shell code. */
export const shellQuote = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
