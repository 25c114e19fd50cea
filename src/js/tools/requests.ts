// What the tools say of a page's requests, and of the tools that it offers.

import type { PageTool, RequestEntry, ResponseDetails } from '../../../index.js';
import { quoted } from './answers';

const MOST_SHOWN = 50;
const LONGEST_URL = 300;

function lineOf({ id, method, url, status, type, ms, error }: RequestEntry): string {
  const outcome = [status || (error ? '' : 'no reply yet'), error].filter(Boolean).join(' ');
  const address = url.length > LONGEST_URL ? `${url.slice(0, LONGEST_URL)}…` : url;
  return `[${id}] ${quoted(`${method} ${address}`)} ${outcome}, ${type}, ${ms} ms`;
}

export function renderRequests(requests: RequestEntry[]): string {
  const lines = requests.slice(-MOST_SHOWN).map(lineOf);
  if (requests.length > MOST_SHOWN)
    lines.unshift(`Earlier requests not shown: ${requests.length - MOST_SHOWN}. Narrow them with find.`);
  return lines.join('\n') || 'No requests match.';
}

export function renderResponse({ request, headers, body, whyNoBody }: ResponseDetails): string {
  const lines = Object.entries(headers).map(([name, value]): string => quoted(`${name}: ${value}`));
  return [lineOf(request), ...lines, body === undefined ? `No body. ${whyNoBody}` : `Body: ${quoted(body)}`].join('\n');
}

export function renderPageTools(tools: PageTool[]): string {
  const lines = tools.map(
    ({ name, description, inputSchema }: PageTool): string =>
      `${quoted(name)} ${quoted(description)} takes ${quoted(JSON.stringify(inputSchema ?? {}))}`,
  );
  return lines.join('\n') || 'The page offers no tools.';
}
