import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const event = (data) => `${data.type ? `event: ${data.type}\n` : ""}data: ${JSON.stringify(data)}\n\n`;
const shown = (value) => (typeof value === "string" ? value : JSON.stringify(value));

/** For each host: the results of tool calls in a request, and the stream that makes a call or ends the turn. */
const DIALECTS = {
  claude: {
    results: ({ messages = [] }) =>
      messages
        .flatMap(({ content }) => content)
        .flatMap((part) => (part.type === "tool_result" ? shown(part.content) : [])),
    stream(id, [name, input] = []) {
      const usage = { input_tokens: 1, output_tokens: 1 };
      const block = name ? { type: "tool_use", id: `toolu_${id}`, name, input: {} } : { type: "text", text: "" };
      const delta = name
        ? { type: "input_json_delta", partial_json: JSON.stringify(input) }
        : { type: "text_delta", text: "done" };
      return [
        {
          type: "message_start",
          message: { id: `msg_${id}`, type: "message", role: "assistant", model: "m", content: [], usage },
        },
        { type: "content_block_start", index: 0, content_block: block },
        { type: "content_block_delta", index: 0, delta },
        { type: "content_block_stop", index: 0 },
        { type: "message_delta", delta: { stop_reason: name ? "tool_use" : "end_turn" }, usage },
        { type: "message_stop" },
      ];
    },
  },
  codex: {
    results: ({ input = [] }) =>
      input.filter(({ type }) => type?.endsWith("_output")).map(({ output }) => shown(output)),
    stream(id, [name, input, namespace] = []) {
      const call =
        typeof input === "string"
          ? { type: "custom_tool_call", input }
          : { type: "function_call", arguments: JSON.stringify(input) };
      const done = { type: "message", role: "assistant", content: [{ type: "output_text", text: "done" }] };
      return [
        { type: "response.created", response: { id: `resp_${id}` } },
        { type: "response.output_item.done", item: name ? { ...call, name, namespace, call_id: `call_${id}` } : done },
        { type: "response.completed", response: { id: `resp_${id}` } },
      ];
    },
  },
  gemini: {
    results: ({ contents = [] }) =>
      contents
        .flatMap(({ parts }) => parts)
        .flatMap(({ functionResponse }) => (functionResponse ? shown(functionResponse.response) : [])),
    stream: (_, [name, args] = []) => [
      {
        candidates: [
          {
            content: { role: "model", parts: [name ? { functionCall: { name, args } } : { text: "done" }] },
            finishReason: "STOP",
          },
        ],
      },
    ],
  },
};

/**
 * A model on loopback that makes the calls, one a turn. Each is `[name, input]`. To give a subagent calls of its own,
 * `calls` can be a function of the request.
 */
export async function startModel(host, calls) {
  const { results, stream } = DIALECTS[host];
  const model = { results: [] };
  const server = createServer(async (request, response) => {
    const body = JSON.parse((await text(request)) || "{}");
    const so = results(body);
    // Hosts also ask for titles and the like, without tools.
    const isAgent = Boolean(body.tools?.length);
    if (isAgent) Object.assign(model, { results: so, request: body });
    const script = typeof calls === "function" ? calls(body) : calls;
    response.writeHead(200, { "content-type": "text/event-stream", connection: "close" });
    response.end(
      stream(so.length, isAgent ? script[so.length] : undefined)
        .map(event)
        .join(""),
    );
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return Object.assign(model, { url: `http://127.0.0.1:${server.address().port}` });
}
