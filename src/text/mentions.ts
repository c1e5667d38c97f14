/** Whether a text holds a name as a whole. Neither `process.env` nor `.env.example` mentions `.env`. */
export function mentions(text: string, name: string): boolean {
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) {
    const around = `${text[at - 1] ?? " "}${text.slice(at + name.length, at + name.length + 2)}`;
    if (/^[^\w.)\]?-](?![\w-]|\.\w)/.test(around)) return true;
  }
  return false;
}
