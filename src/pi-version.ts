const OLDEST_PI = "0.99.1";

export const isOldPi = (version: string): boolean => version.localeCompare(OLDEST_PI, "en", { numeric: true }) < 0;

export const oldPiMessage = (version: string | undefined): string =>
  `${version ? `Pi ${version}` : "This Pi"} is too old. Upgrade to Pi ${OLDEST_PI} or later.`;

/** The version of an old Pi that has loaded this file. All old releases supply themselves under their first name. */
export async function versionOfOldPi(): Promise<string | undefined> {
  const firstName = "@mariozechner/pi-coding-agent";
  return (await import(firstName).catch(() => undefined))?.VERSION;
}
