// Drives `sinter mcp` with the TypeScript SDK, which checks each reply against
// the tool's output schema. Usage: node client.js CONFIG CALLS
import { readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [config, calls] = process.argv.slice(2).map((path) => JSON.parse(readFileSync(path)));
const client = new Client({ name: "e2e", version: "1" });
await client.connect(new StdioClientTransport(config.mcpServers.sinter));

const { tools } = await client.listTools();
const replies = [];
for (const call of calls) {
  replies.push(await client.callTool(call));
}
await client.close();
console.log(JSON.stringify({ tools, replies }));
