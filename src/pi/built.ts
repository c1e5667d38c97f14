import fs from "node:fs";
import * as agent from "@earendil-works/pi-coding-agent";
import * as tui from "@earendil-works/pi-tui";
import { Bundle } from "../bundle.ts";
import { matchesStamp } from "../fingerprint.ts";
import { packageFile } from "../package-files.ts";

type Gate = typeof import("./attach.ts");

const LOADED = Symbol.for("pi-permission-system:built");

/**
 * The gate from `dist/`, if that was built from this very source. Pi's loader takes a third of a second for the source,
 * and slows every call from one module to another.
 */
export function loadBuiltGate(): Gate | undefined {
  const [file, stamp] = [packageFile("dist/gate.bundle"), packageFile("dist/gate.fingerprint")];
  const fingerprint = fs.existsSync(stamp) && fs.readFileSync(stamp, "utf8");
  // Only a checkout has this file, and only there is the source edited.
  if (!fingerprint || (fs.existsSync(packageFile("tsconfig.json")) && !matchesStamp(packageFile("src"), stamp)))
    return undefined;
  // A reload or a subagent takes over the code that V8 has optimised meanwhile.
  const slots = globalThis as { [LOADED]?: Map<string, Gate> };
  slots[LOADED] ??= new Map();
  const gate = slots[LOADED].get(file + fingerprint) ?? load(file);
  slots[LOADED].set(file + fingerprint, gate);
  return gate;
}

function load(file: string): Gate {
  const bundle = new Bundle(file);
  process.once("exit", () => bundle.keepCompiled());
  return bundle.run({ "@earendil-works/pi-coding-agent": agent, "@earendil-works/pi-tui": tui });
}
