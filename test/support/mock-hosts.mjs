import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import https from "node:https";
import path from "node:path";
import { makeHome } from "./folders.mjs";

const NAMES = "allowed denied new other registry files git".split(" ");

let certificate;

/** One certificate for all the mock hosts, and the variables that make the clients trust it. */
export function trustedCertificate() {
  if (certificate) return certificate;
  const { cwd } = makeHome();
  const names = NAMES.map((name) => `DNS:${name}.test`).join();
  const args = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=mock -keyout key -out cert";
  execFileSync(
    "openssl",
    [...args.split(" "), "-addext", `subjectAltName=${names}`, "-addext", "basicConstraints=CA:FALSE"],
    { cwd, stdio: "ignore" },
  );
  const [key, cert] = ["key", "cert"].map((name) => fs.readFileSync(path.join(cwd, name), "utf8"));
  const variables = ["CURL_CA_BUNDLE", "SSL_CERT_FILE", "GIT_SSL_CAINFO", "NODE_EXTRA_CA_CERTS", "PIP_CERT"];
  certificate = { key, cert, variablesFor: (file) => Object.fromEntries(variables.map((name) => [name, file])) };
  return certificate;
}

/** Serves `files` by their paths, and greets on any other. `hits` has the host and the path of each request. */
export async function startHost(t, address, { secure = false, files = {}, port = 0 } = {}) {
  const hits = [];
  const serve = (request, response) => {
    const { hostname, pathname } = new URL(request.url, `http://${request.headers.host}`);
    hits.push(hostname + pathname);
    const file = files[decodeURIComponent(pathname)];
    if (typeof file === "function") return file(request, response);
    if (file === undefined && pathname !== "/") response.statusCode = 404;
    response.end(file ?? `hello from ${hostname}\n`);
  };
  const server = secure ? https.createServer(trustedCertificate(), serve) : http.createServer(serve);
  await once(server.listen({ port, host: address, backlog: 1024 }), "listening");
  t.after(() => server.close().closeAllConnections());
  return { server, hits, files, port: server.address().port };
}

/** The files of a folder by their paths, as a host serves them. */
export const filesIn = (folder, prefix = "") =>
  Object.fromEntries(
    fs
      .readdirSync(folder, { recursive: true })
      .filter((name) => fs.statSync(path.join(folder, name)).isFile())
      .map((name) => [`${prefix}/${name}`, fs.readFileSync(path.join(folder, name))]),
  );

/** What a registry at `origin` serves for an npm package. */
export function npmPackage(origin, manifest, files = {}) {
  const { name, version = "1.0.0" } = manifest;
  const inPackage = Object.entries({ "package.json": { ...manifest, version }, ...files });
  const { cwd } = makeHome(Object.fromEntries(inPackage.map(([file, text]) => [`package/${file}`, text])));
  const archive = execFileSync("tar", ["-cz", "package"], { cwd });
  const file = `/${name}/-/${path.basename(name)}-${version}.tgz`;
  const dist = {
    tarball: origin + file,
    integrity: `sha512-${createHash("sha512").update(archive).digest("base64")}`,
    shasum: createHash("sha1").update(archive).digest("hex"),
  };
  const versions = { [version]: { ...manifest, version, dist } };
  const time = { [version]: "2020-01-01T00:00:00.000Z" };
  return { [`/${name}`]: JSON.stringify({ name, "dist-tags": { latest: version }, versions, time }), [file]: archive };
}

/** What a plain web server needs to serve a repository with one commit as `/repo.git`. */
export function gitRepository() {
  const { cwd, home } = makeHome({ "a.txt": "from the mock\n" });
  const git = (...args) => execFileSync("git", args, { cwd, env: { PATH: process.env.PATH, HOME: home } });
  git("init", "-q", "-b", "main");
  git("add", ".");
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-q", "-m", "First");
  git("update-server-info");
  return filesIn(path.join(cwd, ".git"), "/repo.git");
}
