import { COMMON_OPTIONS, type Command } from "./command.ts";
import type { Output } from "./output.ts";

const EXAMPLES = ["init", "check 'git push -f'", "lint", "replay --config standard", "log --result deny --since 1d"];

export function showOverview(out: Output, commands: ReadonlyMap<string, Command>): void {
  out.line(["strong", "pi-permit"], " explains, tests and tunes a permission policy without running an agent.");
  heading(out, "Usage");
  out.line("  pi-permit COMMAND [OPTIONS]");
  heading(out, "Commands");
  out.table([...commands].map(([name, { summary }]) => [`  ${name}`, summary]));
  showExamples(out, EXAMPLES);
  out.line();
  out.line("Each command has --help and --json. Usage and config errors exit 2.");
}

export function showHelp(out: Output, name: string, { summary, forms, details, options, examples }: Command): void {
  out.line(`${summary}.`);
  heading(out, "Usage");
  for (const form of forms) out.line(`  pi-permit ${name} ${form}`.trimEnd());
  out.line();
  out.paragraph(details.replace(/^ +/gm, ""));
  heading(out, "Options");
  out.table(
    Object.entries({ ...options, ...COMMON_OPTIONS }).map(([option, { takes, short, does }]) => [
      `  ${short ? `-${short}, ` : ""}--${option}${takes ? ` ${takes}` : ""}`,
      does,
    ]),
  );
  showExamples(
    out,
    examples.map((example) => `${name} ${example}`.trimEnd()),
  );
}

function showExamples(out: Output, examples: readonly string[]): void {
  heading(out, "Examples");
  for (const example of examples) out.line(`  pi-permit ${example}`);
}

function heading(out: Output, text: string): void {
  out.line();
  out.line(["strong", `${text}:`]);
}
