export const withoutMark = (text: string): string => text.replace(/^\uFEFF/, "");
