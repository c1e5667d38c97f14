import path from "node:path";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { EffectiveConfig } from "../config/config.ts";
import { gateMessage } from "../messages/refusals.ts";
import { displayable } from "../text/display.ts";

const PACKAGE_NAME = "pi-permission-system";

/** Without a UI it goes to standard error. */
export function tell({ hasUI, ui }: ExtensionContext, message: string, level: "info" | "warning"): void {
  if (hasUI) ui.notify(displayable(message), level);
  else console.error(displayable(message));
}

/** The same with the gate's name in front, for a notice that the user did not ask for. */
export const announce = (ctx: ExtensionContext, message: string, level: "info" | "warning"): void =>
  tell(ctx, message.startsWith(`[${PACKAGE_NAME}]`) ? message : gateMessage(message), level);

/** Without a config, the footer is cleared. */
export function showStatus(
  { hasUI, ui }: ExtensionContext,
  config?: EffectiveConfig,
  sandbox: readonly string[] = [],
): void {
  const fault = config?.broken ? "broken permission config" : config?.hasMistakes && "mistake in permission config";
  const permit = config?.runPolicy && `permit ${path.parse(config.runPolicy).name}`;
  const marks = [permit && displayable(permit), config?.settings.yoloMode && "yolo", ...sandbox, fault];
  if (hasUI) ui.setStatus(PACKAGE_NAME, marks.filter(Boolean).join(", ") || undefined);
}
