import { test } from "node:test";
import { assertVerdicts, openGate } from "../support/gate.mjs";

test("branches that give the shell different input are all followed", () => {
  const config = { permission: { "*": "allow", bash: { "*": "allow", "forbidden *": "deny" } } };
  const gate = openGate(config, { "a.sh": "ls\n", "b.sh": "forbidden\n", "c.sh": "pwd\n" });
  const manyStates = "ls && a=x; ls && b=x; ls && c=x; ls && d=x; ls && e=x";
  assertVerdicts(gate, {
    stop: [
      "if ls; then exec <a.sh; else exec <b.sh; fi; bash",
      "if ls; then exec <b.sh; else exec <a.sh; fi; bash",
      "exec <a.sh; ls || exec <b.sh; bash",
      `if ls; then exec <a.sh; else exec <b.sh; fi; ${manyStates}; bash`,
    ],
    allow: ["if ls; then exec <a.sh; else exec <c.sh; fi; bash"],
  });
});
