import path from "node:path";
import { showPlaceholders } from "../../src/effects/placeholders.ts";
import { realDisk } from "../../src/paths/disk.ts";
import { POSIX } from "../../src/paths/notation.ts";
import { PathContext } from "../../src/paths/path-context.ts";
import { commandEffects } from "../../src/shell/index.ts";

/** The project that the examples of the program table run in. */
export const EXAMPLE_FILES = {
  "a.txt": "a",
  "b.txt": "b",
  "src/b.txt": "b",
  "run.sh": "#!/bin/sh\nmake\n",
  "../other/a.txt": "a",
};

export const withSubcommands = (program) => [program, ...(program.subcommands ?? []).flatMap(withSubcommands)];

export const effectsIn = ({ cwd, home }, command) =>
  commandEffects(command, new PathContext({ cwd, home, notation: POSIX, disk: realDisk }));

/** A command's effects in the notation of the program table's examples. */
export function summary(folders, command) {
  const effects = effectsIn(folders, command);
  const own = effects.find(({ kind }) => kind === "run");
  const traits = [
    !own.needsAllow && "no-allow",
    own.readOnly && "read-only",
    ...[...own.traits].filter((trait) => trait === "network" || !own.dangers.size),
    ...[...own.dangers].map((id) => `!${id}`),
    own.floorViolation && `floor:${own.floorViolation}`,
    own.reconfigures && "reconfigures",
  ];
  const others = effects.filter((effect) => effect !== own).map((effect) => describe(effect, folders));
  return showPlaceholders([...new Set([...traits, ...others])].filter(Boolean).join(", "));
}

function describe(effect, folders) {
  if (effect.by === "execution") return "";
  if (effect.kind === "file") return describeFile(effect, folders);
  if (effect.kind !== "run") return effect.kind === "pipe-or-redirect" ? "" : effect.kind;
  const verb = effect.needsAllow ? "run" : "via";
  return `${effect.cause.indirect ? "names" : verb} ${effect.words.join(" ")}`;
}

function describeFile({ location: { real }, by, access, listing, tree }, { cwd, home }) {
  const near = real.startsWith(path.dirname(cwd)) ? path.relative(cwd, real) || "." : real.replace(home, "~");
  const verb = { workdir: "in", guess: "guess" }[by] ?? access;
  return `${verb}${tree ? "*" : ""} ${near}${listing ? "/…" : ""}`;
}
