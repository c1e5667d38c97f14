import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const textOf = ({ content }) =>
  typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("");

/** The prompt that makes the model issue these tool calls, one a turn. Each is `[name, input]`, or a list of them. */
export const play = (...calls) => `play ${JSON.stringify(calls)}`;

/** The results of the tool calls since the last prompt. */
export function toolResults(messages) {
  const since = messages.slice(messages.findLastIndex(({ role }) => role === "user"));
  return since.filter(({ role }) => role === "tool").map(textOf);
}

function reply(messages) {
  const prompt = textOf(messages.findLast(({ role }) => role === "user"));
  const calls = JSON.parse(/\bplay (\[.*\])/s.exec(prompt)?.[1] ?? "[]");
  const since = messages.slice(messages.findLastIndex(({ role }) => role === "user"));
  const turn = calls[since.filter(({ role }) => role === "assistant").length];
  if (!turn) return { content: "done" };
  return {
    tool_calls: (Array.isArray(turn[0]) ? turn : [turn]).map(([name, input], index) => ({
      index,
      id: `call_${messages.length + index}`,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    })),
  };
}

/** An OpenAI-compatible chat endpoint on loopback, which plays the script in its prompt and keeps every request. */
export async function startModel() {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    requests.push(body);
    const delta = { role: "assistant", ...reply(body.messages) };
    const chunk = (choice) => `data: ${JSON.stringify({ id: "scripted", choices: [{ index: 0, ...choice }] })}\n\n`;
    response.writeHead(200, { "content-type": "text/event-stream", connection: "close" });
    response.end(
      `${chunk({ delta })}${chunk({ delta: {}, finish_reason: delta.tool_calls ? "tool_calls" : "stop" })}data: [DONE]\n\n`,
    );
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
  return {
    requests,
    providers: { scripted: { baseUrl, api: "openai-completions", apiKey: "unused", models: [{ id: "m" }] } },
  };
}
