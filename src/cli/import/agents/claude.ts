import path from "node:path";
import { HOSTS, userFolderOf } from "../../../host-table.ts";
import { ACTIONS, type Action } from "../../../policy/rule.ts";
import { fromHome } from "../../../text/display.ts";
import { FALLBACK, putStrictestLast, type RuleList } from "../rule-list.ts";
import { type Field, readJson } from "../syntax/field.ts";
import { type Agent, allowFolder, PLAN_MODE, type Scope, setEditMode, YOLO_ADVICE } from "./agent.ts";
import { addClaudeRule } from "./claude-rule.ts";

type Mode = Action | "auto" | "plan" | "bypass";

/** An action stands for what the mode does with an edit. */
const MODES: Readonly<Record<string, Mode>> = {
  ...{ default: "ask", manual: "ask", auto: "auto", plan: "plan" },
  ...{ acceptEdits: "allow", dontAsk: "deny", bypassPermissions: "bypass" },
};

const KNOWN_KEYS = /^(?:allow|ask|deny|defaultMode|additionalDirectories|disable\w+Mode|\$\w+|_.*|\/\/.*)$/i;

export const claude: Agent = {
  title: HOSTS.claude.title,
  userFolder: (home) => userFolderOf("claude", home),
  systemFolders: HOSTS.claude.systemFolders,
  differences: [
    "Unless defaultMode says otherwise, edits in the project and reads in the temporary folder need no prompt here.",
    "Paths match in the letter case that they are written in.",
  ],
  read,
};

function read({ home, project }: Scope, list: RuleList): void {
  const userFolder = userFolderOf("claude", home);
  const userFile = path.join(userFolder, "settings.json");
  const user = readJson(userFile);
  const names = project === undefined ? [] : ["settings.json", "settings.local.json"];
  const files = names.map((name) => path.join(project ?? "", ".claude", name));
  // In the home folder, the project's `settings.json` is the user's.
  const own = project ? files.filter((file) => file !== userFile).map(readJson) : [user];
  const modeIn = (some: Field[]): Field | undefined =>
    some.map((settings) => settings.get("permissions", "defaultMode")).findLast(({ exists }) => exists);
  const mode = modeIn([user, ...own])?.oneOf(MODES);
  const modeField = modeIn(own);
  if (modeField) addMode(list, modeField);
  for (const settings of own) {
    addPermissions(list, settings.get("permissions"), project ? "." : fromHome(userFolder, home), mode);
    addOtherSettings(list, settings);
  }
  putStrictestLast(list);
}

function addMode(list: RuleList, field: Field): void {
  const [mode, origin] = [field.oneOf(MODES), field.origin()];
  if (mode === "bypass") return void list.note("left-out", origin, YOLO_ADVICE);
  if (mode === "plan") list.note("remark", origin, PLAN_MODE);
  if (mode === "auto") list.note("stricter", origin, "No classifier answers here, so edits and other commands ask.");
  if (mode === "deny")
    list.from(origin, mode, { isDefault: true }).addAsIs([FALLBACK, "bash", "external_directory"], ["*"]);
  setEditMode(list, origin, mode === "plan" || mode === "auto" ? "ask" : mode);
}

/** `root` is where a path that starts with one slash begins. */
function addPermissions(list: RuleList, permissions: Field, root: string, mode: Mode | undefined): void {
  for (const action of ACTIONS)
    for (const item of permissions.get(action).items()) {
      const text = item.text().trim();
      addClaudeRule(list.from(item.origin(text), action === "ask" && mode === "deny" ? mode : action), text, root);
    }
  const access = mode === "allow" || mode === "bypass" ? "edit" : "read";
  for (const item of permissions.get("additionalDirectories").items()) allowFolder(list, item, access);
  for (const field of permissions.fields())
    if (!KNOWN_KEYS.test(field.key)) list.note("left-out", field.origin(), "It is not a setting that is known here.");
}

function addOtherSettings(list: RuleList, settings: Field): void {
  const sandbox = settings.get("sandbox");
  for (const [key, action] of [
    ["allowedDomains", "allow"],
    ["deniedDomains", "deny"],
  ] as const)
    for (const item of sandbox.get("network", key).items())
      list.from(item.origin(), action).add(["network"], [item.text()]);
  for (const key of ["denyRead", "denyWrite", "allowRead", "allowWrite"])
    for (const item of sandbox.get("filesystem", key).items())
      list
        .from(item.origin(), key.startsWith("deny") ? "deny" : "allow")
        .leaveOut("It is about Claude Code's sandbox alone. Here the path rules bind tools and commands alike.");
  for (const item of settings.get("disabledMcpjsonServers").items())
    list.from(item.origin(), "deny").add(["mcp"], [`${item.text()}:*`]);
  for (const field of ["permission", ...ACTIONS, "ignorePatterns"].map((key) => settings.get(key)))
    if (field.exists) list.note("left-out", field.origin(), 'Only the rules under "permissions" are read.');
}
