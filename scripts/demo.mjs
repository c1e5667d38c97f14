// Runs real Pi with the gate in a throw-away project, against a scripted model: no key and no network.
import { bash, installPi } from "../test/support/pi.mjs";

const config = { permission: { "*": "ask", bash: { "ls *": "allow", "echo *": "allow", "rm *": "deny" } } };
const calls = [
  ["allowed", "ls src"],
  ["asks", 'echo "hello" && touch notes.md'],
  ["denied", 'for f in src/*; do bash -c \'rm -f "$1"\' _ "$f"; done'],
];

console.log(`Rules: ${JSON.stringify(config.permission)}`);
const pi = await installPi(config, { "src/main.ts": "" });
const client = pi.rpc();
client.answer = ({ title, options }) => {
  console.log(`${title}\n${options.map((option) => `  - ${option}`).join("\n")}\nThe demo answers: Yes`);
  return "Yes";
};
for (const [label, command] of calls) {
  console.log(`\n== ${label}: ${command}`);
  const [result] = await client.play(bash(command));
  console.log(`The model gets: ${result.trim()}`);
}
await client.close();
