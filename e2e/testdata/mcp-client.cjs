// Uses every default tool through the reference TypeScript client, which checks each result against its schema.
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

(async () => {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: "reconcile", args: ["mcp"] }));
  await client.listTools();
  for (const [name, args] of [
    ["list_jobs", {}],
    ["job_log", { name: "watches" }],
    ["plan", {}],
    ["add_reminder", { at: "+2h", message: "Call Ann" }],
    ["edit_reminder", { which: "Ann", at: "+3h" }],
    ["snooze_reminder", { which: "Ann", until: "5h" }],
    ["list_reminders", {}],
    ["finish_reminder", { which: "Ann" }],
    ["finish_reminder", { which: "nobody" }],
    ["recent_messages", {}],
    ["open_request", { kind: "review", prompt: "Ship it?" }],
    ["list_requests", {}],
    ["answer_request", { id: "req-001", text: "Yes" }],
    ["read_answers", {}],
  ]) {
    const { isError, structuredContent } = await client.callTool({ name, arguments: args });
    console.log(name, isError ? "failed" : "worked", JSON.stringify(structuredContent));
  }
  await client.close();
})();
