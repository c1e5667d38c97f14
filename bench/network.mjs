// What the sandbox's network costs, in real Pi. The server is another process on this machine's loopback.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { GLOBAL_CONFIG, makeHome } from "../test/support/folders.mjs";
import { trustedCertificate } from "../test/support/mock-hosts.mjs";
import { startSession } from "./pi-session.mjs";
import { inTurn, median, timedApart } from "./statistics.mjs";

const SERVER = `const chunk = Buffer.alloc(1e6);
const serve = async ({ url }, response) => {
  response.setHeader("content-length", url.slice(1) * chunk.length);
  for (let count = 0; count < url.slice(1); count++) response.write(chunk) || (await events.once(response, "drain"));
  response.end();
};
const servers = [http.createServer(serve), https.createServer(JSON.parse(process.argv[1]), serve)];
Promise.all(servers.map((one) => events.once(one.listen(0, "127.0.0.2"), "listening")))
  .then(() => console.log(JSON.stringify(servers.map((one) => one.address().port))));`;

const CONFIG = {
  extends: "standard",
  sandbox: true,
  permission: { network: { "@loopback": "allow" }, bash: { "curl -A direct *": "allow" } },
};

/** A session whose `nsenter` fails has the closed network, and is the baseline. */
async function perCommand(extension, folders) {
  const { PATH } = process.env;
  process.env.PATH = `${folders.resolve("~/broken")}:${PATH}`;
  const closed = await startSession(extension, folders);
  const { content } = await closed.run("sleep 9 &");
  if (!content[0].text.includes("ended with it")) throw new Error("The baseline has a network.");
  process.env.PATH = PATH;
  const open = await startSession(extension, folders);
  const difference = async () => {
    const [without, withNetwork] = (
      await inTurn(
        101,
        [closed, open].map((one) => timedApart(() => one.run("./true"))),
      )
    ).map(median);
    return withNetwork - without;
  };
  const alone = await difference();
  await open.run(`${process.execPath} -e 'http.createServer().listen(0)' &`);
  const besideServer = await difference();
  for (const session of [closed, open]) await session.end();
  return [alone, besideServer];
}

async function downloads(extension, folders) {
  const server = spawn(process.execPath, ["-e", SERVER, JSON.stringify(trustedCertificate())]);
  const [plain, secure] = JSON.parse((await once(server.stdout, "data"))[0]);
  const session = await startSession(extension, folders);
  const download = (how, origin, megabytes) => async () => {
    const { content } = await session.run(
      `curl -A ${how} -sk -o /dev/null -w '%{size_download} %{time_total}' ${origin}/${megabytes}`,
    );
    const [bytes, seconds] = content[0].text.split(" ").map(Number);
    if (bytes !== megabytes * 1e6) throw new Error(content[0].text);
    return megabytes / seconds;
  };
  const origins = { HTTPS: `https://127.0.0.2:${secure}`, HTTP: `http://127.0.0.2:${plain}` };
  const speeds = [];
  for (const [name, origin] of Object.entries(origins)) {
    const [direct, confined] = (
      await inTurn(
        9,
        ["direct", "confined"].map((how) => download(how, origin, 200)),
      )
    ).map(median);
    speeds.push({ name, direct, confined });
  }
  const peaks = [];
  for (const megabytes of [200, 2000]) peaks.push(await peakDuring(download("confined", origins.HTTPS, megabytes)));
  server.kill();
  await session.end();
  return { speeds, peaks };
}

async function peakDuring(job) {
  let peak = 0;
  const timer = setInterval(() => {
    peak = Math.max(peak, process.memoryUsage.rss());
  }, 5);
  await job();
  clearInterval(timer);
  return peak;
}

export async function network({ extension }) {
  const folders = makeHome({ [GLOBAL_CONFIG]: CONFIG, ".env": "", "~/broken/nsenter": "#!/bin/sh\nexit 1" });
  fs.copyFileSync("/bin/true", folders.resolve("true"));
  return { more: await perCommand(extension, folders), ...(await downloads(extension, folders)) };
}
