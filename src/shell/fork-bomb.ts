import type { SyntaxNode } from "unbash";

/** Whether a function starts itself twice over before anything could stop it, at least once without waiting. */
export function isForkBomb(name: string, body: SyntaxNode): boolean {
  const calls: boolean[] = [];
  for (const { program, concurrent } of unconditional(body, false)) {
    if (program === undefined || /^(?:return|exit)$/.test(program)) break;
    if (program === name) calls.push(concurrent);
  }
  return calls.length > 1 && calls.includes(true);
}

/** The commands in order. One without a program stands for a branch or a loop. */
function unconditional(node: SyntaxNode, concurrent: boolean): { program?: string; concurrent: boolean }[] {
  switch (node.type) {
    case "Command":
      return [{ program: node.name?.value ?? "", concurrent }];
    case "Statement":
      return unconditional(node.command, concurrent || Boolean(node.background));
    case "Redirected":
      return unconditional(node.command, concurrent);
    case "Pipeline":
      return node.commands.flatMap((stage) => unconditional(stage, concurrent || node.commands.length > 1));
    case "CompoundList":
      return node.commands.flatMap((statement) => unconditional(statement, concurrent));
    case "BraceGroup":
    case "Subshell":
      return unconditional(node.body, concurrent);
    default:
      return [{ concurrent }];
  }
}
