import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { EffectiveConfig } from "../config/config.ts";
import { refusal } from "../messages/message-builder.ts";
import { displayable } from "../text/display.ts";

const PACKAGE_NAME = "pi-permission-system";

/** Without a UI it goes to standard error. */
export function tell({ hasUI, ui }: ExtensionContext, message: string, level: "info" | "warning"): void {
  if (hasUI) ui.notify(displayable(message), level);
  else console.error(displayable(message));
}

/** The same, for what the user did not ask for, and so must say where it comes from. */
export const announce = (ctx: ExtensionContext, message: string, level: "info" | "warning"): void =>
  tell(ctx, message.startsWith(`[${PACKAGE_NAME}]`) ? message : refusal(message), level);

/** Without rules in force, the footer is cleared. */
export function showStatus({ hasUI, ui }: ExtensionContext, inForce?: EffectiveConfig, confining = false): void {
  const fault = inForce?.broken ? "broken permission config" : inForce?.flawed && "mistake in permission config";
  const marks = [
    inForce?.settings.yoloMode && "yolo",
    inForce?.settings.sandbox && confining && "sandbox",
    fault,
  ].filter(Boolean);
  if (hasUI) ui.setStatus(PACKAGE_NAME, marks.join(", ") || undefined);
}
