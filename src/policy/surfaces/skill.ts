import { lastMatch } from "../rule.ts";
import { type Matcher, onSurface } from "./matcher.ts";

export const skillMatcher = {
  skill({ name }, { ruleSet }) {
    const match = lastMatch(ruleSet.on("skill"), ({ pattern }) => pattern?.match([name]) ?? "yes", ruleSet.fallback);
    return onSurface("skill", name, match);
  },
} satisfies Matcher;
