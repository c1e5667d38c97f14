/** On macOS, `/etc` is a link to `/private/etc`. */
const SYSTEM = /^(?:\/private)?\/etc(?:\/|$)/;
const CREDENTIALS = /^\.ssh(?:\/|$)|^\.(?:netrc|pgpass|npmrc|pypirc)$/;
const PROGRAM_FOLDERS = /^\/(?:(?:usr\/(?:local\/)?)?s?bin|opt\/homebrew\/bin)\/[^/]+$/;

/** Whether writing an absolute path changes the system's configuration, a disk or the user's credentials. */
export function isSensitive(path: string, home: string): boolean {
  if (SYSTEM.test(path) || path.startsWith("/dev/sd")) return true;
  return path.startsWith(`${home}/`) && CREDENTIALS.test(path.slice(home.length + 1));
}

/** Whether a program's path is one that the system installs to, so that its name can be trusted. */
export const isSystemProgram = (path: string): boolean => PROGRAM_FOLDERS.test(path);

const TOOL_FOLDERS =
  /(?:\/(?:node_modules\/\.bin|\.?(?:v?env|tox\/[^/]+)[\w.-]*\/(?:bin|Scripts)|vendor\/bin|(?:go|\.cargo|\.local)\/bin)\/[^/]+|\/(?:gradlew|mvnw|bin\/(?:rails|rake|rspec|rubocop|bundle)))$/;

/** Whether a path is one where toolchains keep their tools, so that a program there may count as a check. */
export const isProjectTool = (path: string): boolean => TOOL_FOLDERS.test(path.slice(-500));

export const isInstalled = (path: string): boolean => /^\/(?:usr|s?bin|opt|nix|snap|Applications|Library)\//.test(path);

export const isDevice = (path: string): boolean =>
  /^\/dev\/(?:null|zero|u?random|std(?:in|out|err)|fd\/[^/]+)$/.test(path);
