import fs from "node:fs";
import path from "node:path";
import { PARENT_VARIABLE } from "../subagents/parent-info.ts";
import { maskSecrets } from "../text/masking.ts";

const CREDENTIAL_NAME =
  /SECRET|PASSW|PASSPHRASE|CREDENTIAL|(?:API|ACCESS|PRIVATE)KEY|DBPASS|CONNECTION_?STRING|(?:TOKEN[S\d]?|COOKIES?|AUTH|AUTHORIZATION|_PWD)(?:_|$)|(?:^|_)(?:PASS|PAT|JWT|DSN|CREDS|WEBHOOK|(?<!^GIT_CONFIG_)KEYS?)(?:_|$)|^(?:OP|BW)_SESSION/i;

/** Most tools follow `XDG_CACHE_HOME`, but the user may have pointed these variables at a real cache. */
const CACHE_VARIABLES = {
  GOCACHE: "go-build",
  GOLANGCI_LINT_CACHE: "golangci-lint",
  UV_CACHE_DIR: "uv",
  PIP_CACHE_DIR: "pip",
  CCACHE_DIR: "ccache",
  MPLCONFIGDIR: "matplotlib",
};

/** Folders of the real cache that tools download and then only read. They are linked, because there is no network. */
const DOWNLOADS = `Cypress bazelisk deno electron huggingface ms-playwright node node-gyp pre-commit prisma puppeteer
  pypoetry selenium torch yarn`.split(/\s+/);

const isCredential = (name: string, value = ""): boolean =>
  CREDENTIAL_NAME.test(name) ||
  name === PARENT_VARIABLE ||
  (name !== "PATH" && !value.startsWith("/") && maskSecrets(value) !== value);

/**
 * Removes credentials, or empties those that are `required`. It sends caches to `cache`, and temporary files too, unless
 * `canUseTemp`.
 */
export function environmentFor(
  inherited: NodeJS.ProcessEnv,
  cache: string,
  canUseTemp: boolean,
  required: ReadonlySet<string>,
): NodeJS.ProcessEnv {
  const kept = Object.entries(inherited).filter(
    ([name, value]) => !isCredential(name, value) && name !== "NPM_CONFIG_CACHE",
  );
  // Git fails if a `GIT_CONFIG_KEY_n` has no value.
  const blanked = Object.entries(inherited).flatMap(([name, value]) =>
    (name.startsWith("GIT_CONFIG_VALUE_") || required.has(name)) && isCredential(name, value) ? [[name, ""]] : [],
  );
  const caches = Object.entries(CACHE_VARIABLES).map(([name, folder]) => [name, path.join(cache, folder)]);
  return {
    ...Object.fromEntries([...kept, ...blanked, ...caches]),
    XDG_CACHE_HOME: cache,
    npm_config_cache: cache,
    ...(!canUseTemp && { TMPDIR: path.join(cache, "tmp") }),
  };
}

/** A command could replace any subfolder of the cache with a link, so this creates entries only directly in it. */
export function prepareCache(cache: string, home: string): void {
  const realCache = process.env.XDG_CACHE_HOME || path.join(home, ".cache");
  fs.mkdirSync(cache, { recursive: true, mode: 0o700 });
  const present = new Set(fs.readdirSync(cache));
  if (!present.has("tmp")) fs.mkdirSync(path.join(cache, "tmp"), { recursive: true });
  for (const folder of [...DOWNLOADS.map((name) => path.join(realCache, name)), path.join(home, ".npm/_npx")]) {
    const name = path.basename(folder);
    if (!present.has(name) && fs.existsSync(folder)) fs.symlinkSync(folder, path.join(cache, name));
  }
}
