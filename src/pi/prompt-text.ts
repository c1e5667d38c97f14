/** Removes denied skills from the `<available_skills>` blocks of a finished prompt, and blocks that are then empty. */
export function withoutSkills(prompt: string, isDenied: (name: string) => boolean): string {
  return prompt.replace(/<available_skills>.*?<\/available_skills>/gs, (block) => {
    const kept = block.replace(/[ \t]*<skill>.*?<\/skill>\n?/gs, (entry) =>
      isDenied(/<name>([^<]*)</.exec(entry)?.[1]?.trim() ?? "") ? "" : entry,
    );
    return kept === block || kept.includes("<skill>") ? kept : "";
  });
}

/** Removes denied tools from the tool list of a finished prompt. */
export function withoutTools(prompt: string, denied: ReadonlySet<string>): string {
  return prompt.replace(/^(?:<tools>|Available tools:)\n(?:- .*\n?)+/gm, (list) =>
    list.replace(/^- ([^:\s]+):.*\n?/gm, (line, name: string) => (denied.has(name) ? "" : line)),
  );
}
