import { type ExtensionContext, getSettingsListTheme } from "@earendil-works/pi-coding-agent";
import { whyOverridden } from "../../config/locks/effective-settings.ts";
import { saveSettings } from "../../config/saving.ts";
import type { Settings } from "../../config/settings.ts";
import type { Rule } from "../../policy/rule.ts";
import type { RuleSet } from "../../policy/rule-set.ts";
import { displayable, messageOf } from "../../text/display.ts";
import type { Controls, Subcommand } from "./controls.ts";

const SWITCHES = [
  { id: "yoloMode", label: "YOLO mode", byDefault: false, description: "Allow what would ask. Denies stay." },
  { id: "permissionReviewLog", label: "Permission review log", byDefault: true, description: "Log asks and refusals." },
  { id: "debugLog", label: "Debug log", byDefault: false, description: "Log every decision." },
  {
    id: "doublePressToConfirm",
    label: "Double press to confirm",
    byDefault: true,
    description: "A choice's key must be pressed twice.",
  },
] as const;

type Switch = (typeof SWITCHES)[number];

const stateOf = ({ id, byDefault }: Switch, settings: Settings): string => ((settings[id] ?? byDefault) ? "on" : "off");

export const show: Subcommand = ({ newContext }) => {
  const { settings, ruleSets, locks, runPolicy } = newContext().config;
  const line = (surface: string, { pattern, action, origin, preset, folder }: Rule): string =>
    `  ${surface}${pattern && !pattern.isCatchAll ? `[${JSON.stringify(pattern.text)}]` : ""}=${action} (${preset ?? origin}${folder ? `, from ${folder}` : ""})`;
  const switches = SWITCHES.map((one) => `${one.id}=${stateOf(one, settings)}`);
  const linesOf = ({ fallback, sections }: RuleSet): string[] =>
    [["*", fallback] as const, ...sections.flatMap(({ key, rules }) => rules.map((rule) => [key.text, rule] as const))]
      .filter(([, rule]) => !rule.implicitAllow)
      .map(([surface, rule]) => line(surface, rule));
  const locked = locks.flatMap((lock) => [`locked by ${lock.file}:`, ...lock.ruleSets.flatMap(linesOf)]);
  const heading = runPolicy ? `rules of ${runPolicy}, beside your own denies and specific asks:` : "rules:";
  const merged = ruleSets.slice(0, 1).flatMap(linesOf);
  return [`permission-system: ${switches.join(", ")}`, heading, ...merged, ...locked].join("\n");
};

export const reset: Subcommand = async (controls) => {
  await save(controls, Object.fromEntries(SWITCHES.map(({ id, byDefault }) => [id, byDefault])));
  return "Yolo mode, the logs and the double press are back at their defaults. All else is as it was.";
};

/** Throws if the change is not saved, or does not take effect. */
async function save({ newContext, locations, logs }: Controls, changes: Record<string, boolean>): Promise<void> {
  await saveSettings(locations.globalConfig, changes, newContext().config.unconfigured ? "standard" : undefined);
  const { settings, lockedSettings } = newContext().config;
  logs.debug("config.saved", changes);
  const overridden = SWITCHES.find(({ id }) => id in changes && settings[id] !== changes[id]);
  if (!overridden) return;
  const why = whyOverridden(lockedSettings, overridden.id);
  throw new Error(`Saved, but ${overridden.id} stays ${stateOf(overridden, settings)} here: ${why}.`);
}

export const settingsPanel: Subcommand = async (controls, _, ctx) => {
  if (!ctx.hasUI) throw new Error("The settings need a UI. Try /permission-system help.");
  await (ctx.mode === "tui" ? editInTerminal : editBySelect)(controls, ctx);
  return "";
};

async function editInTerminal(controls: Controls, { ui }: ExtensionContext): Promise<void> {
  const { SettingsList } = await import("@earendil-works/pi-tui");
  const state = (one: Switch): string => stateOf(one, controls.newContext().config.settings);
  const items = SWITCHES.map((one) => ({ ...one, currentValue: state(one), values: ["on", "off"] }));
  await ui.custom<void>((tui, _theme, _keys, done) => {
    const change = async (id: string, value: string): Promise<void> => {
      await save(controls, { [id]: value === "on" }).catch((error) =>
        ui.notify(displayable(messageOf(error)), "warning"),
      );
      for (const one of SWITCHES) list.updateValue(one.id, state(one));
      tui.requestRender();
    };
    const list = new SettingsList(items, items.length, getSettingsListTheme(), change, done);
    return list;
  });
}

async function editBySelect(controls: Controls, { ui }: ExtensionContext): Promise<void> {
  const { settings } = controls.newContext().config;
  const options = SWITCHES.map((one) => `${one.label}: ${stateOf(one, settings)}`);
  const chosen = SWITCHES[options.indexOf((await ui.select("Switch a permission setting", options)) ?? "")];
  if (chosen) await save(controls, { [chosen.id]: stateOf(chosen, settings) === "off" });
}
