// Where each package manager keeps the addresses of its registries, and how to ask it for its default.
import type { PackageManager } from "../effects/effect.ts";

interface RegistrySettings {
  /** The user's files. They start at the home folder, at the folder for settings, or at a variable. */
  readonly files: readonly string[];
  /** The files that it also reads in a project. They are only searched for credentials. */
  readonly projectFiles?: readonly string[];
  /** The variables that hold settings. The first group is the setting's key. */
  readonly variables: RegExp;
  /** The keys that replace the default registry, and those that add another. */
  readonly main: RegExp;
  readonly others: RegExp;
  /** Commands that print the default registry without using the network. The first that prints one counts. */
  readonly defaults: readonly (readonly string[])[];
  /** The lines of their output that hold it. */
  readonly defaultLine?: RegExp;
}

const NPM: RegistrySettings = {
  files: ["$npm_config_userconfig", "$NPM_CONFIG_USERCONFIG", "~/.npmrc"],
  projectFiles: [".npmrc"],
  variables: /^p?npm_config_(.*registry)$/i,
  main: /^(?:install\.)?registry$/,
  others: /:registry$|^(?:registries|install\.scopes)\./,
  defaults: [
    ["npm", "config", "get", "registry", "--userconfig=/dev/null"],
    ["pnpm", "config", "get", "registry"],
  ],
};

const PIP_DEFAULTS = `from pip._internal.models.index import PyPI
print(PyPI.simple_url, "https://" + PyPI.file_storage_domain)`;

const PIP: RegistrySettings = {
  files: ["$PIP_CONFIG_FILE", "$XDG_CONFIG_HOME/pip/pip.conf", "~/.pip/pip.conf", "/etc/pip.conf"],
  variables: /^PIP_(\w+)$/,
  main: /(?:^|\.)index-url$/,
  others: /(?:^|\.)(?:extra-index-url|find-links)$/,
  defaults: [
    ["python3", "-I", "-c", PIP_DEFAULTS],
    ["uv", "help", "pip", "install"],
  ],
  defaultLine: /^https:|default package index/,
};

export const REGISTRY_SETTINGS: Record<PackageManager, RegistrySettings> = {
  npm: NPM,
  pnpm: { ...NPM, files: ["$XDG_CONFIG_HOME/pnpm/{config.yaml,rc,auth.ini}", ...NPM.files] },
  bun: {
    ...NPM,
    files: ["$XDG_CONFIG_HOME/.bunfig.toml", "~/.bunfig.toml", ...NPM.files],
    projectFiles: [".npmrc", "bunfig.toml"],
    variables: /^(?:npm|bun)_config_(registry)$/i,
  },
  yarn: {
    files: ["~/{.yarnrc.yml,.yarnrc}", ...NPM.files],
    projectFiles: [".npmrc", ".yarnrc.yml"],
    variables: /^(?:YARN_|npm_config_)(registry|npm_registry_server)$/i,
    main: /^(?:registry|npm-?registry-?server)$/,
    others: /:registry$|\.npmregistryserver$/,
    defaults: ["registry", "npmRegistryServer"].map((key) => ["yarn", "config", "get", key]),
  },
  pip: PIP,
  uv: {
    ...PIP,
    files: ["$UV_CONFIG_FILE", "$XDG_CONFIG_HOME/uv/uv.toml", "/etc/uv/uv.toml"],
    variables: /^UV_(\w+)$/,
    main: /(?:^|\.)(?:index-url|default-index)$|^index\.url\.default$/,
    others: /(?:^|\.)(?:extra-index-url|find-links|index(?:\.url)?)$/,
  },
  go: {
    files: ["$GOENV", "$XDG_CONFIG_HOME/go/env"],
    variables: /^(GOPROXY|GOSUMDB|GOPRIVATE)$/,
    main: /^goproxy$/,
    others: /^gosumdb$/,
    defaults: [["go", "env", "GOPROXY"]],
  },
  cargo: {
    files: ["$CARGO_HOME/{config.toml,config,credentials.toml}"],
    projectFiles: [".cargo/config.toml"],
    variables: /^CARGO_(REGISTRIES_\w+_(?:INDEX|TOKEN))$/,
    main: /^source\..*\.registry$/,
    others: /^registries[.-].*[.-]index$/,
    // Its log names the index that it tries to reach, which must fail with such a proxy.
    defaults: [["cargo", "search", "x", "--config=http.proxy='none://x'", "--config=net.retry=0"]],
    defaultLine: /fetch.*config\.json/,
  },
};
