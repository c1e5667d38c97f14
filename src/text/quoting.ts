/** The text as one word of shell code. */
export const shellQuoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
