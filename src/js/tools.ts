// A `Browser` as tools for any agent SDK.

import type { Browser } from '../../index.js';
import { BrowserError } from './errors';
import { forModel } from './tools/answers';
import { Conversation } from './tools/conversation';
import type { Schema } from './tools/schema';
import { TOOLS, type Answer, type Definition } from './tools/table';

/** What a set of tools may do, and how the audit log names it. */
export interface ToolsOptions {
  /** Adds `browser_evaluate` and `browser_mock`, with which the model can run JavaScript in the page. Off by default. */
  evaluate?: boolean;
  /** The caller's name in the audit log. `tools` by default. */
  source?: string;
}

/** What an agent SDK passes beside a tool's input. Anything else in it is ignored. */
export interface ToolCall {
  /** Aborts the call. */
  signal?: AbortSignal | null;
  /** The tab to work in, in place of the current one. */
  tab?: string;
}

/** A tool's answer as content blocks, in the shape that MCP uses. */
export type ToolResult = {
  /** Text, and for a screenshot then a PNG in base64. */
  content: ({ type: 'text'; text: string } | { type: 'image'; data: string; mimeType: 'image/png' })[];
  /** The tool failed, and the text says why and what to do. */
  isError?: true;
};

/** One tool, ready to be handed to an agent SDK. */
export interface BrowserTool {
  /** Such as `browser_click`. */
  name: string;
  /** What the model is told about it. */
  description: string;
  /** The JSON Schema of its input. */
  inputSchema: { type: 'object'; properties: Record<string, Schema>; required?: string[]; additionalProperties: false };
  /** MCP's hints, for hosts that ask before a tool changes anything. */
  annotations: { readOnlyHint: boolean; destructiveHint: boolean; openWorldHint: boolean };
  /**
   * Resolves to text for the model. A screenshot is saved, and the text gives its path. Rejects with a
   * `BrowserError` whose message includes the hint, and says so if the action may have taken effect.
   */
  run(input?: unknown, call?: ToolCall): Promise<string>;
  /** `run` for hosts that can show the model a picture. A failure resolves too, with `isError`. */
  respond(input?: unknown, call?: ToolCall): Promise<ToolResult>;
}

/** Tools that drive `web`. Actions answer with what changed since this set last showed the page, so make one set for each conversation. */
export function browserTools(web: Browser, { evaluate, source = 'tools' }: ToolsOptions = {}): BrowserTool[] {
  const conversation = new Conversation(source);
  const offered = Object.entries(TOOLS).filter(
    ([, { runsScripts }]: [string, Definition]): boolean => !runsScripts || evaluate === true,
  );

  return offered.map(([name, definition]: [string, Definition]): BrowserTool => {
    const { description, effect, properties, required } = definition;

    async function answer(input: unknown, call: ToolCall | undefined, takesImages: boolean): Promise<Answer> {
      try {
        return await definition.answer(namedInput(name, definition, input), {
          web,
          conversation,
          takesImages,
          call: { signal: call?.signal ?? undefined, source, tab: call?.tab },
        });
      } catch (thrown) {
        throw forModel(thrown);
      }
    }

    return {
      name,
      description,
      // A copy, since some SDKs rewrite the schemas that they are given.
      inputSchema: JSON.parse(JSON.stringify({ type: 'object', properties, required, additionalProperties: false })),
      annotations: { readOnlyHint: effect === 'reads', destructiveHint: effect === 'acts', openWorldHint: true },
      run: async (input?: unknown, call?: ToolCall): Promise<string> => textOf(await answer(input, call, false)),
      respond: (input?: unknown, call?: ToolCall): Promise<ToolResult> =>
        answer(input, call, true).then(resultOf, failureOf),
    };
  });
}

/** Holds the input to the names that the tool offers. The engine checks the values. */
function namedInput(tool: string, { properties, required = [] }: Definition, given: unknown): never {
  const refusal = (problem: string): BrowserError =>
    new BrowserError(`${tool}: ${problem}.`, `It takes: ${Object.keys(properties).join(', ')}.`, {
      code: 'INVALID_ARGUMENT',
    });
  if (typeof (given ??= {}) !== 'object' || Array.isArray(given)) throw refusal('the input is not an object');
  const input = Object.fromEntries(Object.entries(given as object).filter(([, value]) => (value ?? null) !== null));
  const isOffered = (name: string): boolean =>
    Object.hasOwn(properties, name) || ('ref' in properties && ['target', 'name', 'selector', 'role'].includes(name));
  const unknown = Object.keys(input).find((name: string): boolean => !isOffered(name));
  if (unknown) throw refusal(`there is no parameter ${JSON.stringify(unknown)}`);
  const missing = required.find((name: string): boolean => !(name in input));
  if (missing) throw refusal(`${missing} is missing`);
  return input as never;
}

const textOf = (answer: Answer): string => (typeof answer === 'string' ? answer : answer.text);

function resultOf(answer: Answer): ToolResult {
  const content: ToolResult['content'] = [{ type: 'text', text: textOf(answer) }];
  if (typeof answer !== 'string')
    content.push({ type: 'image', data: answer.png.toString('base64'), mimeType: 'image/png' });
  return { content };
}

const failureOf = (error: Error): ToolResult => ({ ...resultOf(error.message), isError: true });
