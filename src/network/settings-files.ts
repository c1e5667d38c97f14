// Package managers keep settings in INI, TOML or YAML. Only keys and addresses matter here, so one reader serves.

export interface Setting {
  /** In lower case, with its section or the keys above it, as in `install.registry`. */
  key: string;
  /** With the lines that continue it. */
  value: string;
  /** Variables were put into the value, so it may hold a secret. */
  hasVariables?: boolean;
}

const SECTION = /^\s*\[+([^\]]+)\]+\s*$/;
/** `key = value`, `key: value` or `key "value"`. */
const ENTRY = /^(\s*)["']?([^\s="'[]+?)["']?(?:\s*=\s*|:(?:\s+|$)|\s+(?="))(.*)$/;
const STARTS_WITH_URL = /^\s*["']?[a-z+]+:\/\//i;

export function settingsIn(text: string): Setting[] {
  const settings: Setting[] = [];
  let above: { indent: number; key: string }[] = [];
  for (const line of text.split(/\r\n?|\n/).map((one) => one.replace(/(?:^|\s)[#;].*/, ""))) {
    const section = SECTION.exec(line)?.[1];
    const [, indent = "", name, value = ""] = (!STARTS_WITH_URL.test(line) && ENTRY.exec(line)) || [];
    const last = settings.at(-1);
    if (section) above = [{ indent: -1, key: section }];
    else if (name) {
      above = above.filter((outer) => outer.indent < indent.length);
      settings.push({ key: [...above.map(({ key }) => key), name].join(".").toLowerCase(), value });
      if (!value) above.push({ indent: indent.length, key: name });
    } else if (last) last.value += ` ${line}`;
  }
  return withDefaultIndexMarked(settings);
}

/** uv marks one of its indexes as the default in a line of its own, after the address. */
const withDefaultIndexMarked = (settings: readonly Setting[]): Setting[] =>
  settings.map((setting, index) => {
    const next = settings[index + 1];
    const isDefault = setting.key === "index.url" && next?.key === "index.default" && next.value.startsWith("true");
    return isDefault ? { ...setting, key: "index.url.default" } : setting;
  });
