// Which server a database client connects to.
import type { Destination, NetworkUse } from "../../../effects/effect.ts";
import { isKnown, UNKNOWN_TEXT } from "../../../effects/placeholders.ts";
import {
  destinationsOfUrl,
  isLocalhost,
  normaliseHost,
  portIn,
  splitAuthority,
  UNKNOWN_HOST,
} from "../../../network/hosts.ts";
import { isUrl } from "../../helpers/roles.ts";
import { type Surroundings, variableIn } from "../../matching/hints.ts";
import type { Arguments, Program } from "../../spec.ts";

/** The value that the line gives a variable, or else the one that it inherits. */
const variable = (surroundings: Surroundings, name: string): string | undefined =>
  variableIn(surroundings, name) ?? surroundings.paths.variables?.[name];

/** Where a client's passwords may come from without the line's giving them. The sandbox has none of these. */
interface Logins {
  readonly variable: string;
  readonly files?: readonly string[];
}

/** A Unix socket is no destination. The sandbox leads to the ports of `localhost`, and a client knows no proxy. */
function serverUse(
  named: readonly Destination[],
  args: Arguments,
  logins: Logins,
  { paths }: Surroundings,
): NetworkUse {
  const destinations = named.concat(args.hasUnknownWords ? UNKNOWN_HOST : []);
  const needsLogin =
    paths.variables?.[logins.variable] || logins.files?.some((name) => paths.kind(`${paths.home}/${name}`));
  const isLocal = destinations.length > 0 && destinations.every(({ host }) => isLocalhost(host));
  return { destinations, proxied: isLocal && !needsLogin };
}

const server = (host: string, port: string): Destination => ({ host: normaliseHost(host), port: portIn(port) });

/** The settings in a database's name, which may be a URL or words such as `host=db port=5433`. */
function postgresSettings(name: string): Map<string, string> {
  if (!isKnown(name.split(/[=:]/, 1)[0] ?? "")) return new Map([["host", UNKNOWN_TEXT]]);
  const pairs = name.matchAll(/(?:^|[\s?&])(\w{1,20})\s*=\s*'?([^\s'&]*)/g);
  const settings = new Map([...pairs].map(([, key = "", value = ""]) => [key, value]));
  const authority = isUrl(name) ? (name.split(/[/?]/)[2] ?? "").replace(/^.*@/s, "") : "";
  return authority ? settings.set("authority", authority) : settings;
}

/** `databaseOf` returns the name of the database. What that says comes before the options, and they before variables. */
export const postgresConnects =
  (databaseOf: (args: Arguments) => string | undefined): Program["connects"] =>
  ({ args }, surroundings) => {
    const settings = postgresSettings(databaseOf(args) ?? "");
    const setting = (key: string, given?: string): string | undefined =>
      settings.get(key) ?? given ?? variable(surroundings, `PG${key.toUpperCase()}`);
    const port = setting("port", args.value("-p")) ?? "5432";
    const inUrl = settings.has("host") ? undefined : settings.get("authority");
    const hosts = [inUrl ?? setting("host", args.value("-h")), setting("hostaddr")];
    const destinations = hosts
      .flatMap((list) => list?.split(",") ?? [])
      .filter((host) => host && !/^(?:[/@]|%2f)/i.test(host))
      .map((host) => {
        const [name, own = port] = splitAuthority(host);
        return server(name, own);
      });
    const logins = { variable: "PGPASSWORD", files: [".pgpass", ".pg_service.conf"] };
    // With `\connect`, psql goes on to another server.
    const others = args
      .values("-c")
      .flatMap((text) => (/^\s*\\c(?:onnect)?\s/.test(text) ? text.split(/[\s"']+/) : []));
    return {
      ...serverUse(destinations, args, logins, surroundings),
      possibleHosts: others.length ? others : undefined,
    };
  };

/** For `localhost` it takes a Unix socket, unless it is told to use TCP. MariaDB's client also does so for a port. */
export const mysqlConnects: Program["connects"] = ({ args }, surroundings) => {
  const host = args.value("-h") ?? variable(surroundings, "MYSQL_HOST") ?? "localhost";
  const port = args.value("-P") ?? variable(surroundings, "MYSQL_TCP_PORT") ?? "3306";
  const usesTcp = host !== "localhost" || /^tcp$/i.test(args.value("--protocol") ?? "");
  const logins = { variable: "MYSQL_PWD", files: [".my.cnf", ".mylogin.cnf"] };
  const use = serverUse(usesTcp || args.has("-P") ? [server(host, port)] : [], args, logins, surroundings);
  return { ...use, proxied: use.proxied && usesTcp };
};

export const redisConnects: Program["connects"] = ({ args }, surroundings) => {
  if (args.has("-s --cluster")) return { destinations: [], possibleHosts: args.words };
  const url = args.value("-u");
  const given = server(args.value("-h") ?? "127.0.0.1", args.value("-p") ?? "6379");
  const destinations = [...(url ? destinationsOfUrl(url) : []), ...(url && !args.has("-h -p") ? [] : [given])];
  return serverUse(destinations, args, { variable: "REDISCLI_AUTH" }, surroundings);
};
