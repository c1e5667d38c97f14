import { parse } from "unbash";

/** An extension that parses each command and does nothing with it. */
export default (pi) => pi.on("tool_call", ({ input }) => void parse(input.command));
