import fs from "node:fs";
import path from "node:path";
import { PARENT_VARIABLE } from "../subagents/parent-info.ts";
import { maskSecrets } from "../text/masking.ts";

const CREDENTIAL =
  /SECRET|PASSW|PASSPHRASE|CREDENTIAL|(?:API|ACCESS|PRIVATE)KEY|DBPASS|CONNECTION_?STRING|(?:TOKEN[S\d]?|COOKIES?|AUTH|AUTHORIZATION|_PWD)(?:_|$)|(?:^|_)(?:PASS|PAT|JWT|DSN|CREDS|WEBHOOK|(?<!^GIT_CONFIG_)KEYS?)(?:_|$)|^(?:OP|BW)_SESSION/i;

/** These may be set to a real cache. Unset, most follow `XDG_CACHE_HOME`. */
const CACHES = {
  GOCACHE: "go-build",
  GOLANGCI_LINT_CACHE: "golangci-lint",
  UV_CACHE_DIR: "uv",
  PIP_CACHE_DIR: "pip",
  CCACHE_DIR: "ccache",
  MPLCONFIGDIR: "matplotlib",
};

/** What tools download and then only read. Without the network it could not be fetched again. */
const DOWNLOADS = `Cypress bazelisk deno electron huggingface ms-playwright node node-gyp pre-commit prisma puppeteer
  pypoetry selenium torch yarn`.split(/\s+/);

const isCredential = (name: string, value = ""): boolean =>
  CREDENTIAL.test(name) ||
  name === PARENT_VARIABLE ||
  (name !== "PATH" && !value.startsWith("/") && maskSecrets(value) !== value);

/** The variables of a confined command. Its caches, and if need be its temporary files, go to a folder of its own. */
export function environmentIn(cache: string, inherited: NodeJS.ProcessEnv, mayUseTemp: boolean): NodeJS.ProcessEnv {
  const kept = Object.entries(inherited).filter(
    ([name, value]) => !isCredential(name, value) && name !== "NPM_CONFIG_CACHE",
  );
  // Git fails if one of these is missing.
  const blanked = Object.entries(inherited).flatMap(([name, value]) =>
    name.startsWith("GIT_CONFIG_VALUE_") && isCredential(name, value) ? [[name, ""]] : [],
  );
  const caches = Object.entries(CACHES).map(([name, folder]) => [name, path.join(cache, folder)]);
  return {
    ...Object.fromEntries([...kept, ...blanked, ...caches]),
    XDG_CACHE_HOME: cache,
    npm_config_cache: cache,
    ...(!mayUseTemp && { TMPDIR: path.join(cache, "tmp") }),
  };
}

/** Commands can replace all that is in the folder, so nothing is made deeper than directly in it. */
export function prepareCache(cache: string, home: string): void {
  const real = process.env.XDG_CACHE_HOME || path.join(home, ".cache");
  fs.mkdirSync(cache, { recursive: true, mode: 0o700 });
  const present = new Set(fs.readdirSync(cache));
  if (!present.has("tmp")) fs.mkdirSync(path.join(cache, "tmp"), { recursive: true });
  for (const store of [...DOWNLOADS.map((name) => path.join(real, name)), path.join(home, ".npm/_npx")]) {
    const name = path.basename(store);
    if (!present.has(name) && fs.existsSync(store)) fs.symlinkSync(store, path.join(cache, name));
  }
}
