import { PATH_SURFACE } from "../../config/scope.ts";
import { baseName } from "../../paths/notation.ts";
import type { Place } from "../../paths/place.ts";
import { membersOf } from "../../policy/path-classes.ts";
import type { Section } from "../../policy/rulebook.ts";
import { type Finding, findingOn, isClass, isWritten, quoted, type Written } from "./finding.ts";

/** The rules that name a folder, and so miss all that is in it. */
export function foldersWithoutStar({ key, rules }: Section, place: Place): Finding[] {
  const surface = key.text;
  // These tools are given the folder itself.
  if (!PATH_SURFACE.test(surface) || /^(?:grep|find|ls)$/.test(surface)) return [];
  const reachingIn = new Set(rules.flatMap(({ pattern }) => /^(.*?)\/?\*+$/s.exec(pattern?.text ?? "")?.[1] ?? []));
  return rules.filter(isWritten).flatMap((rule) => {
    const { text } = rule.pattern;
    const folder = text.replace(/\/+$/, "");
    const certainty =
      isClass(rule.pattern) || (folder === text && reachingIn.has(text)) ? undefined : isFolder(rule, surface, place);
    if (!certainty) return [];
    const wanted = `${JSON.stringify(`${folder}/*`)}: "${rule.action}"`;
    const advice = folder === text ? `add ${wanted} beside it.` : `write ${wanted}.`;
    return findingOn(rule, surface, {
      kind: "folder-without-star",
      message: `${quoted(rule)} does not match anything beneath that path.`,
      fix: `${certainty === "surely" ? "For the files in the folder" : "If it is a folder"}, ${advice}`,
    });
  });
}

function isFolder({ pattern, action }: Written, surface: string, place: Place): "surely" | "likely" | undefined {
  if (/[^*]\/$/.test(pattern.text)) return "surely";
  if (pattern.hasWildcard || !pattern.text) return undefined;
  const found = place.find(place.absolute(pattern.fixedStart));
  if (found) return found === "folder" ? "surely" : undefined;
  if (membersOf("secrets", place).folders.some(({ fixedStart }) => fixedStart === pattern.fixedStart)) return "surely";
  const leadsOut = surface.startsWith("external_directory") && action === "allow" && !pattern.text.startsWith("/etc/");
  return leadsOut && !baseName(pattern.text).includes(".") ? "likely" : undefined;
}
