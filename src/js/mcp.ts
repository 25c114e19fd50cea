// The tools over stdio. The build bundles the MCP SDK into this file, and only `intentic-browser mcp` loads it.

import {
  fromJsonSchema,
  McpServer,
  type jsonSchemaValidator,
  type JsonSchemaValidator,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { compute } from './bridge';
import type { BrowserTool, ToolResult } from './tools';

/** The tools check their own input, and their refusals tell the model what to send. */
const leftToTheTool: jsonSchemaValidator = {
  getValidator:
    <T>(): JsonSchemaValidator<T> =>
    (input: unknown) => ({ valid: true, data: input as T, errorMessage: undefined }),
};

/** Resolves when the client has gone, or `stop` is aborted. */
export async function serveMcp(tools: BrowserTool[], version: string, stop: AbortSignal): Promise<void> {
  // Clients leave these out, and the browser would then have no window.
  Object.assign(process.env, compute('desktopVariables'));

  function createServer(): McpServer {
    const server = new McpServer(
      { name: 'intentic-browser', version },
      { capabilities: { tools: { listChanged: false } } },
    );
    for (const { name, description, inputSchema, annotations, respond } of tools) {
      const definition = { description, annotations, inputSchema: fromJsonSchema(inputSchema, leftToTheTool) };
      server.registerTool(name, definition, (input: unknown, { mcpReq }: ServerContext): Promise<ToolResult> =>
        respond(input, { signal: mcpReq.signal }),
      );
    }
    return server;
  }

  const transport = new StdioServerTransport();
  const connection = serveStdio(createServer, {
    transport,
    onerror: (error: Error): void => console.error(`MCP: ${error.message}`),
  });
  await new Promise<unknown>((ended: (reason?: unknown) => void): void => {
    const { onclose } = transport;
    transport.onclose = (): void => ended(onclose?.());
    if (stop.aborted) ended();
    stop.addEventListener('abort', ended);
  });
  await connection.close();
}
