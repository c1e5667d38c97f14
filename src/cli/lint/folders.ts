import type { PathContext } from "../../paths/path-context.ts";
import type { Section } from "../../policy/rule-set.ts";
import { SURFACES } from "../../policy/surfaces/table.ts";
import { type Finding, findingOn, isClass, isWritten, quoted, type Written } from "./finding.ts";

const USUAL_FOLDER = /[^*]\/$|(?:^|[/*])(?:\.(?:git|ssh|aws|azure|gnupg|kube|config|cache)|node_modules)$/;
const USUAL_FILE = /\.[^/]*$|file$|\/[A-Z]+$|^\/(?:etc|dev|proc)\/|\/s?bin\/[^/]+$/;

/** The rules that name a folder, and so miss all that is in it. */
export function foldersWithoutStar({ key, rules }: Section, paths: PathContext): Finding[] {
  const surface = key.text;
  // These tools are given the folder itself.
  if (!(SURFACES.get(surface)?.patterns === "path") || /^(?:grep|find|ls)$/.test(surface)) return [];
  const reachingIn = new Set(rules.flatMap(({ pattern }) => /^(.*?)\/?\*{1,2}$/s.exec(pattern?.text ?? "")?.[1] ?? []));
  return rules.filter(isWritten).flatMap((rule) => {
    const { text } = rule.pattern;
    const folder = text.replace(/\/+$/, "");
    const certainty = isClass(rule.pattern) || reachingIn.has(folder) ? undefined : isFolder(rule, surface, paths);
    if (!certainty) return [];
    const advice = `add ${JSON.stringify(`${folder}/*`)}: "${rule.action}" beside it.`;
    return findingOn(rule, surface, {
      kind: "folder-without-star",
      message: `${quoted(rule)} does not match anything beneath that path.`,
      fix: `${certainty === "surely" ? "For the files in the folder" : "If it is a folder"}, ${advice}`,
    });
  });
}

function isFolder({ pattern, action }: Written, surface: string, paths: PathContext): "surely" | "likely" | undefined {
  const { text, hasWildcard, fixedStart } = pattern;
  const found = !hasWildcard && text ? paths.find(paths.absolute(fixedStart)) : undefined;
  if (found) return found === "folder" ? "surely" : undefined;
  if (USUAL_FOLDER.test(text)) return "surely";
  const leadsOut = surface.startsWith("external_directory") && action === "allow";
  return leadsOut && text && !hasWildcard && !USUAL_FILE.test(text) ? "likely" : undefined;
}
