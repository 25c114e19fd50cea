// Generated from the Rust sources by `npm run generate`. Do not edit.

/// <reference lib="esnext.disposable" />
/// <reference types="node" />

import type { PageState } from './dist/types/page.js';

/** Drives one browser. It starts or attaches on first use, and each action resolves once the page has settled. */
export interface Browser {
  /** Opens `url` in a new tab, which becomes the current one. Without it, only makes sure that there is a tab. */
  open(url?: string, options?: OpenOptions & CallOptions, call?: CallOptions): Promise<PageState>;
  /** Opens `url` in a new tab, which becomes the current one. Without it, only makes sure that there is a tab. */
  open(call: CallOptions): Promise<PageState>;
  /** Goes to a URL, a bare host such as `localhost:3000`, or a search for the words given. */
  navigate(url: string, call?: CallOptions): Promise<PageState>;
  /** Goes one page back. */
  back(call?: CallOptions): Promise<PageState>;
  /** Goes one page forward. */
  forward(call?: CallOptions): Promise<PageState>;
  /** Loads the page again. */
  reload(call?: CallOptions): Promise<PageState>;
  /** Makes one of `tabs()` the current tab. */
  selectTab(id: string, call?: CallOptions): Promise<PageState>;
  /** Closes a tab, by default the current one. Resolves to the tab that is then current. */
  closeTab(id?: string, call?: CallOptions): Promise<PageState>;
  /** Closes a tab, by default the current one. Resolves to the tab that is then current. */
  closeTab(call: CallOptions): Promise<PageState>;
  /** Clicks with the real pointer. The click lands on its element, once, or does not happen. */
  click(target: Target, options?: ClickOptions & CallOptions, call?: CallOptions): Promise<PageState>;
  /** Moves the pointer over an element. */
  hover(target: Target, call?: CallOptions): Promise<PageState>;
  /** Drags one element onto another. */
  drag(from: Target, to: Target, call?: CallOptions): Promise<PageState>;
  /** Clicks a point of the visible page, in CSS pixels. */
  clickAt(x: number, y: number, call?: CallOptions): Promise<PageState>;
  /** Replaces the content of a field. `submit` then presses Enter. */
  fill(target: Target, text: string, submit?: boolean, call?: CallOptions): Promise<PageState>;
  /** Replaces the content of a field. `submit` then presses Enter. */
  fill(target: Target, text: string, call: CallOptions): Promise<PageState>;
  /** Fills the page's sign-in form, or its current step, from the `vault`, and does not submit it. `id` chooses among several logins. */
  fillCredential(id?: string, call?: CallOptions): Promise<PageState>;
  /** Fills the page's sign-in form, or its current step, from the `vault`, and does not submit it. `id` chooses among several logins. */
  fillCredential(call: CallOptions): Promise<PageState>;
  /** Types key by key into whatever has the focus. */
  type(text: string, call?: CallOptions): Promise<PageState>;
  /** Puts text into whatever has the focus, exactly and at once: an editor does not indent it. The clipboard is left alone. */
  paste(text: string, call?: CallOptions): Promise<PageState>;
  /** Presses a key or a combination, such as `Enter` or `ctrl+a`. */
  press(combo: string, call?: CallOptions): Promise<PageState>;
  /** Chooses options of a list by label or value. */
  select(target: Target, values: OneOrMany, call?: CallOptions): Promise<PageState>;
  /** Ticks a checkbox, radio button or switch, or with `false` clears it. */
  check(target: Target, on?: boolean, call?: CallOptions): Promise<PageState>;
  /** Ticks a checkbox, radio button or switch, or with `false` clears it. */
  check(target: Target, call: CallOptions): Promise<PageState>;
  /** Gives files to a file input, or to a button that opens a file chooser. `uploadFiles` must list them. */
  upload(target: Target, paths: OneOrMany, call?: CallOptions): Promise<PageState>;
  /** Scrolls the page or a pane. */
  scroll(options: ScrollOptions & CallOptions, call?: CallOptions): Promise<PageState>;
  /** Has the tab, and those opened from it, pass for another screen, device or place. `{}` undoes it. */
  emulate(options?: EmulateOptions & CallOptions, call?: CallOptions): Promise<PageState>;
  /** Accepts or dismisses the page's `dialog`. `text` answers a prompt, or is `user:password` for a sign-in. */
  answerDialog(accept: boolean, text?: string, call?: CallOptions): Promise<PageState>;
  /** Accepts or dismisses the page's `dialog`. `text` answers a prompt, or is `user:password` for a sign-in. */
  answerDialog(accept: boolean, call: CallOptions): Promise<PageState>;
  /** Calls one of `pageTools()`. Its answer is in `events`. */
  callPageTool(name: string, input?: ToolInput, call?: CallOptions): Promise<PageState>;
  /** Calls one of `pageTools()`. Its answer is in `events`. */
  callPageTool(name: string, call: CallOptions): Promise<PageState>;
  /** Waits for something that no action caused, until the deadline. */
  waitFor(options: WaitForOptions & CallOptions, call?: CallOptions): Promise<PageState>;
  /** Shows `message` to a person, in the panel or the window, and waits up to ten minutes for them to hand the browser back. */
  askPerson(message: string, call?: CallOptions): Promise<PageState>;
  /** Does several actions in order, each settled before the next. Stops at the first that fails, and says which. */
  run(steps: Array<Step>, call?: CallOptions): Promise<PageState>;
  /** Does a flow again, with other `values` in its fields. Stops at a step that the page no longer fits, and shows the page. */
  replay(flow: Flow, options?: ReplayOptions & CallOptions, call?: CallOptions): Promise<PageState>;
  /** Shows the page: its text, and refs for what can be clicked or typed into. */
  snapshot(options?: SnapshotOptions & CallOptions, call?: CallOptions): Promise<PageState>;
  /** The text that a person could read, frames included: 20,000 characters, then how to go on. */
  text(options?: TextOptions & CallOptions, call?: CallOptions): Promise<string>;
  /** A table, a grid or a list of cards as columns and cells, whole. By default the largest on the page. */
  rows(target?: Target, call?: CallOptions): Promise<Table>;
  /** A table, a grid or a list of cards as columns and cells, whole. By default the largest on the page. */
  rows(call: CallOptions): Promise<Table>;
  /** A PNG of the visible page, of the whole page, or of one element. A string is a CSS selector or a ref. */
  screenshot(options?: string | ScreenshotOptions & CallOptions, call?: CallOptions): Promise<Screenshot>;
  /** Prints the page. */
  pdf(options?: PdfOptions & CallOptions, call?: CallOptions): Promise<Buffer>;
  /** Prints the page to a new file under `artifacts/` in the output folder, and resolves to its path. */
  savePdf(options?: PdfOptions & CallOptions, call?: CallOptions): Promise<string>;
  /** The current tab's address and title. */
  currentUrl(call?: CallOptions): Promise<Address>;
  /** The browser's tabs. */
  tabs(call?: CallOptions): Promise<Array<TabInfo>>;
  /** The actions that have succeeded so far, for `replay`. */
  flow(options?: FlowOptions & CallOptions, call?: CallOptions): Promise<Flow>;
  /** What has been logged on the current page. */
  console(options?: ConsoleOptions & CallOptions, call?: CallOptions): Promise<ConsoleLog>;
  /** The requests of the current page, oldest first. A tab keeps the newest 1,000. */
  requests(options?: RequestsOptions & CallOptions, call?: CallOptions): Promise<Array<RequestEntry>>;
  /** The headers and the body that answered one of `requests()`. */
  response(id: string, call?: CallOptions): Promise<ResponseDetails>;
  /** The tools that the page offers through WebMCP. */
  pageTools(call?: CallOptions): Promise<Array<PageTool>>;
  /** Waits for the work that `evaluate` started. Actions do this by themselves. */
  settleAfterAction(call?: CallOptions): Promise<PageState>;
  /** Runs JavaScript in the page and awaits it. Resolves to JSON text. A number is the timeout. For trusted code. */
  evaluate(expression: string, options?: number | EvaluateOptions & CallOptions, call?: CallOptions): Promise<string>;
  /** Answers or fails the requests that match, in every tab, in place of the earlier mocks. For trusted code. */
  mock(mocks: Array<Mock>, call?: CallOptions): Promise<void>;
  /** Measures the intervals between the page's frames, and names its GPU. `frameStats` sums them up. For trusted code. */
  frames(options?: FramesOptions & CallOptions, call?: CallOptions): Promise<RawFrames>;
  /** Gives the browser the cookies and localStorage of the named domains, from a list or a file. For trusted code. */
  syncCookies(options: SyncCookiesOptions & CallOptions, call?: CallOptions): Promise<SyncedCookies>;
  /** The cookies and localStorage of the named domains, as a Playwright storage state. Never show it to a model. */
  exportSignIn(options: ExportSignInOptions & CallOptions, call?: CallOptions): Promise<StorageState>;
  /** Lets go of the browser and leaves it running. The next call connects again. */
  disconnect(call?: CallOptions): Promise<void>;
  /** Lets go, and cleanly quits a browser that this library started. */
  close(call?: CallOptions): Promise<void>;
  /** The same methods, bound to one tab. Calls in different tabs run side by side. */
  tab(id: string): Browser;
  /** Keeps `secret` out of every later result, error and log. */
  trackRedactionSecret(secret: string): void;
  /** Holds actions, for a person to use the browser, until `resume`. Reading goes on. */
  pause(): void;
  /** Lets held actions go on. */
  resume(): void;
  /** For `await using`: `close`, or `closeTab` where it is bound to a tab. */
  [Symbol.asyncDispose](): Promise<void>;
}

/** One step of `run`: a method's name as `action`, with its arguments and options beside it by name. */
export type Step =
  | { action: 'open'; url?: undefined | string } & OpenOptions
  | { action: 'navigate'; url: string }
  | { action: 'back' }
  | { action: 'forward' }
  | { action: 'reload' }
  | { action: 'selectTab'; id: string }
  | { action: 'closeTab'; id?: undefined | string }
  | { action: 'click'; target: Target } & ClickOptions
  | { action: 'hover'; target: Target }
  | { action: 'drag'; from: Target; to: Target }
  | { action: 'clickAt'; x: number; y: number }
  | { action: 'fill'; target: Target; text: string; submit?: undefined | boolean }
  | { action: 'fillCredential'; id?: undefined | string }
  | { action: 'type'; text: string }
  | { action: 'paste'; text: string }
  | { action: 'press'; combo: string }
  | { action: 'select'; target: Target; values: OneOrMany }
  | { action: 'check'; target: Target; on?: undefined | boolean }
  | { action: 'upload'; target: Target; paths: OneOrMany }
  | { action: 'scroll' } & ScrollOptions
  | { action: 'emulate' } & EmulateOptions
  | { action: 'answerDialog'; accept: boolean; text?: undefined | string }
  | { action: 'callPageTool'; name: string; input?: undefined | ToolInput }
  | { action: 'waitFor' } & WaitForOptions
  | { action: 'askPerson'; message: string };

/**
 * Where a tab is.
 */
export type Address = {
/**
 * The page's address.
 */
url: string,
/**
 * The page's title.
 */
title: string, };

/**
 * The stable reason for a failure.
 */
export type BrowserErrorCode = "INVALID_ARGUMENT" | "LIMIT_EXCEEDED" | "TIMEOUT" | "ABORTED" | "UNSUPPORTED" | "ADDON_MISSING" | "IO" | "INTERNAL" | "NO_BROWSER" | "PROFILE_LOCKED" | "DEBUGGING_FORBIDDEN" | "LAUNCH_FAILED" | "CONNECT_FAILED" | "DISCONNECTED" | "PROTOCOL" | "TAB_CLOSED" | "TAB_CRASHED" | "PAGE_UNRESPONSIVE" | "NAVIGATION_FAILED" | "DIALOG_OPEN" | "NO_DIALOG" | "EVALUATION_FAILED" | "STALE_REF" | "NOT_FOUND" | "AMBIGUOUS" | "NOT_VISIBLE" | "COVERED" | "DISABLED" | "READONLY" | "WRONG_ELEMENT" | "INVALID_VALUE" | "POLICY_BLOCKED" | "UPLOAD_REFUSED" | "CONSENT_REQUIRED" | "CREDENTIAL_REFUSED" | "VAULT_KEY" | "VAULT_DAMAGED";

/**
 * How a `Browser` starts or attaches, and what it may do.
 */
export type BrowserOptions = {
/**
 * The browser to start. By default the system's default Chromium-family browser, else the best installed.
 */
executablePath?: undefined | string,
/**
 * Its profile. By default `~/.intentic/browser/<browser>`.
 */
profileDir?: undefined | string,
/**
 * Run without a window. By default only where there is no display.
 */
headless?: undefined | boolean,
/**
 * More command-line flags for it.
 */
args?: undefined | Array<string>,
/**
 * Attach to this running browser (`http://`, `ws://` or `wss://`), and never start or quit one.
 */
cdpUrl?: undefined | string,
/**
 * Sent when connecting to `cdpUrl`.
 */
headers?: undefined | Record<string, string>,
/**
 * Drive this tab of an Electron application, and never start or quit a browser.
 */
hostTarget?: undefined | HostTarget,
/**
 * The logins that `fillCredential` may use, and where `installCapture` saves.
 */
vault?: undefined | import('./dist/types/credentials.js').LocalCredentialVault,
/**
 * The deadline of each call. 30 seconds by default.
 */
timeoutMs?: undefined | number,
/**
 * The longest that an action waits for the work it caused. 5 seconds by default.
 */
settleMs?: undefined | number,
/**
 * Aborts the calls under way and refuses later ones, except `close` and `disconnect`.
 */
signal?: undefined | AbortSignal,
/**
 * Where `navigate` sends words, with `%s` in their place. DuckDuckGo by default.
 */
searchUrl?: undefined | string,
/**
 * Holds `artifacts/`, `downloads/` and `audit.log`. By default `~/.intentic/browser/output`.
 */
outputDir?: undefined | string,
/**
 * Where the browser may go.
 */
policy?: undefined | PolicyOptions,
/**
 * An upstream proxy: `http://` or `socks5://`, with an optional `user:password@`.
 */
proxy?: undefined | string,
/**
 * The files, and folders of files, that `upload` may send, as absolute paths. None by default.
 */
uploadFiles?: undefined | Array<string>,
/**
 * Whether downloads are saved, which is the default.
 */
downloads?: undefined | DownloadRule,
/**
 * A larger download is cancelled. 1 GiB by default.
 */
maxDownloadBytes?: undefined | number,
/**
 * The audit log's path, or `false` for none.
 */
auditLog?: undefined | string | false, };

/**
 * What every asynchronous method also takes, as its last argument or among its own options.
 */
export type CallOptions = {
/**
 * Aborts the call. It is never retried.
 */
signal?: undefined | AbortSignal,
/**
 * The deadline of this call.
 */
timeoutMs?: undefined | number,
/**
 * Who is calling, for the audit log. `api` by default.
 */
source?: undefined | string,
/**
 * The id of the tab to work in, which does not become the current one. By default, the current tab.
 */
tab?: undefined | string, };

/**
 * How to click.
 */
export type ClickOptions = {
/**
 * The left one by default.
 */
button?: undefined | MouseButton,
/**
 * 2 for a double click, 3 for a triple one.
 */
count?: undefined | number,
/**
 * Keys held during the click, such as `ctrl` or `shift`.
 */
modifiers?: undefined | Array<string>, };

/**
 * A page's colours.
 */
export type ColorScheme = "light" | "dark";

/**
 * One line of the console.
 */
export type ConsoleEntry = {
/**
 * When it was logged, in milliseconds since 1970.
 */
at: number,
/**
 * How serious it is.
 */
level: "error" | "warning" | "info" | "log" | "debug",
/**
 * `console`, `exception`, `page` for a navigation, or the browser's own, such as `network`.
 */
source: string,
/**
 * Up to 2,000 characters.
 */
text: string,
/**
 * `url:line`, where that is known: in the source, if the script has a source map.
 */
where?: undefined | string, };

/**
 * Entries of a tab's console, which keeps the newest 1,000.
 */
export type ConsoleLog = {
/**
 * Oldest first.
 */
entries: Array<ConsoleEntry>,
/**
 * How many older ones are no longer kept.
 */
dropped: number, };

/**
 * Which entries to give.
 */
export type ConsoleOptions = {
/**
 * The current page's by default.
 */
since?: undefined | Since, };

/**
 * A cookie to import. Fields that are not listed here are ignored.
 */
export type Cookie = {
/**
 * May be empty.
 */
name: string,
/**
 * Never returned or logged.
 */
value: string,
/**
 * With a leading dot, the cookie is also sent to subdomains.
 */
domain?: undefined | string,
/**
 * In place of `domain`: the cookie belongs to this URL's host alone.
 */
url?: undefined | string,
/**
 * Defaults to "/".
 */
path?: undefined | string,
/**
 * Seconds or milliseconds since 1970, or an ISO date in UTC. Absent, 0 or -1 makes a session cookie.
 */
expires?: undefined | number | string,
/**
 * `expires`, as Electron and extensions call it.
 */
expirationDate?: undefined | number | string,
/**
 * `expires`, as Selenium calls it.
 */
expiry?: undefined | number | string,
/**
 * Makes a session cookie, whatever its expiry.
 */
session?: undefined | boolean,
/**
 * Overrides the leading dot of `domain`.
 */
hostOnly?: undefined | boolean,
/**
 * Hidden from page scripts.
 */
httpOnly?: undefined | boolean,
/**
 * Sent over https only.
 */
secure?: undefined | boolean,
/**
 * "Strict", "Lax", "None", "no_restriction" or "unspecified", in any letter case.
 */
sameSite?: undefined | string,
/**
 * The top-level site of a partitioned cookie.
 */
partitionKey?: undefined | string | { topLevelSite?: undefined | string; sourceOrigin?: undefined | string; hasCrossSiteAncestor?: undefined | boolean }, };

/**
 * Which browser would be started, and why.
 */
export type Diagnosis = {
/**
 * The binary of the system's default browser, if one was recognised.
 */
defaultBrowser?: undefined | string,
/**
 * The Chromium-family browsers found, best first.
 */
installed: Array<string>,
/**
 * The binary that would be started. Absent when none can be.
 */
picked?: undefined | string,
/**
 * The reason for the choice, or what stands in the way and what to do about it.
 */
why: string,
/**
 * The profile folder it would use.
 */
profile?: undefined | string,
/**
 * Whether it would run without a window.
 */
headless: boolean, };

/**
 * What happens to a download.
 */
export type DownloadRule = "save" | "deny";

/**
 * What to pass for. A field that is left out stays as it was, and `{}` undoes them all.
 */
export type EmulateOptions = {
/**
 * Such as `iPhone`, `Pixel`, `iPad` or `desktop`: its size, scale, touch screen and user agent.
 */
device?: undefined | string,
/**
 * In place of the device's size.
 */
viewport?: undefined | Viewport,
/**
 * What `prefers-color-scheme` says.
 */
colorScheme?: undefined | ColorScheme,
/**
 * Whether `prefers-reduced-motion` says `reduce`.
 */
reducedMotion?: undefined | boolean,
/**
 * Such as `de-DE`.
 */
locale?: undefined | string,
/**
 * Such as `Asia/Tokyo`.
 */
timezone?: undefined | string,
/**
 * Also grants the permission to read it.
 */
geolocation?: undefined | Geolocation,
/**
 * Of `geolocation`, `notifications`, `clipboard-read` and `clipboard-write`, for the sites that the tab visits.
 */
permissions?: undefined | Array<string>,
/**
 * Whether every request fails.
 */
offline?: undefined | boolean, };

/**
 * How much of the result to give.
 */
export type EvaluateOptions = {
/**
 * 20,000 by default, and up to 10 million. A longer result is cut, and a last line says so.
 */
maxChars?: undefined | number, };

/**
 * Which sign-ins to export.
 */
export type ExportSignInOptions = {
/**
 * These domains and their subdomains. Give an origin, such as `http://localhost:5173`, for a site that no tab has shown.
 */
domains: Array<string>,
/**
 * Also write the state to this file, with mode 0600.
 */
file?: undefined | string, };

/**
 * What was done, as plain JSON that holds no ref and no secret.
 */
export type Flow = { format: number; steps: { action: string; [name: string]: unknown }[] };

/**
 * Where the next flow begins.
 */
export type FlowOptions = {
/**
 * Forget what has been done so far, and give an empty flow.
 */
restart?: undefined | boolean, };

/**
 * A summary of frame intervals. Times and the rate have one decimal.
 */
export type FrameStats = {
/**
 * How many intervals there were.
 */
frames: number,
/**
 * The median interval, by nearest rank.
 */
p50Ms: number,
/**
 * The 95th percentile, by nearest rank.
 */
p95Ms: number,
/**
 * The longest interval.
 */
maxMs: number,
/**
 * Frames a second over the whole time.
 */
meanFps: number,
/**
 * How many intervals were over twice the median.
 */
hitches: number, };

/**
 * What to wait for, and how long to measure.
 */
export type FramesOptions = {
/**
 * The most intervals to measure, up to 100,000. 120 by default.
 */
count?: undefined | number,
/**
 * A JavaScript expression. Measuring starts once it is truthy in the page.
 */
until?: undefined | string,
/**
 * The longest to wait for `until`, after which nothing is measured. 10 seconds by default.
 */
waitMs?: undefined | number,
/**
 * The longest to measure. 10 seconds by default.
 */
measureMs?: undefined | number, };

/**
 * A place, in degrees.
 */
export type Geolocation = { latitude: number, longitude: number,
/**
 * In metres.
 */
accuracy?: undefined | number, };

/**
 * What draws a page's WebGL and WebGPU, or why nothing does.
 */
export type GpuInfo = {
/**
 * The unmasked vendor and renderer.
 */
webgl: { found: true; vendor: string; renderer: string } | { found: false; why: string },
/**
 * The default adapter. `fallback` means that it is software.
 */
webgpu: { found: true; vendor: string; architecture: string; device: string; description: string; fallback: boolean } | { found: false; why: string }, };

/**
 * What `createElectronHostTarget` returns.
 */
export type HostTarget = { readonly __hostTarget: never };

/**
 * A saved login, without its password.
 */
export type LoginInfo = {
/**
 * Names the login in `fillCredential` and `remove`.
 */
id: string,
/**
 * Scheme, host and port, such as `https://example.com`.
 */
origin: string,
/**
 * The account name.
 */
username: string,
/**
 * True for a login that can give one-time codes, and otherwise absent.
 */
totp?: undefined | boolean, };

/**
 * Where a login may be filled: only on its own origin, or on any host and port of the same site.
 */
export type LoginMatch = "exact" | "site";

/**
 * How to answer the requests that match.
 */
export type Mock = {
/**
 * An address, or a path that starts with `/`, with or without the query. `*` stands for any text.
 */
url: string,
/**
 * Any by default.
 */
method?: undefined | string,
/**
 * 200 by default.
 */
status?: undefined | number,
/**
 * Besides the type of the body, and those that let another site read it.
 */
headers?: undefined | { [key in string]: string },
/**
 * Text, or anything else as JSON.
 */
body?: undefined | unknown,
/**
 * Breaks the request off, as a lost connection would.
 */
fail?: undefined | boolean, };

/**
 * A mouse button.
 */
export type MouseButton = "left" | "right" | "middle";

/**
 * A login to save.
 */
export type NewLogin = {
/**
 * Where it belongs: an origin, any URL on it, or a bare host, which means https.
 */
origin: string,
/**
 * May be empty, for a form that asks only for a password.
 */
username: string,
/**
 * Never returned by any call.
 */
password: string,
/**
 * "exact" (the default) or "site", which follows the Public Suffix List.
 */
match?: undefined | LoginMatch,
/**
 * The setup key for one-time codes, or an `otpauth://` address. Left out, a saved one stays; empty, it goes.
 */
totp?: undefined | string, };

/**
 * One string or several.
 */
export type OneOrMany = string | Array<string>;

/**
 * Where to open a tab.
 */
export type OpenOptions = {
/**
 * The name of a cookie jar. Its tabs share cookies and storage with each other only, until the `Browser` lets go.
 */
isolated?: undefined | string, };

/**
 * A tool that the page offers. All of its text is the page's.
 */
export type PageTool = {
/**
 * For `callPageTool`.
 */
name: string,
/**
 * Up to 2,000 characters.
 */
description: string,
/**
 * The JSON Schema of its input.
 */
inputSchema: unknown, };

/**
 * CSS pixels, or a length in `px`, `pt`, `in`, `cm` or `mm`.
 */
export type PdfLength = number | string;

/**
 * The space around each printed page.
 */
export type PdfMargin = { top?: undefined | PdfLength, right?: undefined | PdfLength, bottom?: undefined | PdfLength, left?: undefined | PdfLength, };

/**
 * How to print.
 */
export type PdfOptions = {
/**
 * Letter (the default), Legal, Tabloid, A3, A4 or A5.
 */
format?: undefined | string,
/**
 * The paper's width, in place of the format's.
 */
width?: undefined | PdfLength,
/**
 * The paper's height, in place of the format's.
 */
height?: undefined | PdfLength,
/**
 * Turn the paper on its side.
 */
landscape?: undefined | boolean,
/**
 * 1 cm on each side by default.
 */
margin?: undefined | PdfMargin,
/**
 * From 0.1 to 2.
 */
scale?: undefined | number,
/**
 * Such as `1-3, 7`.
 */
pageRanges?: undefined | string,
/**
 * Print background colours and images. On by default.
 */
printBackground?: undefined | boolean,
/**
 * HTML for the top of each page. Elements of class `title`, `url`, `date`, `pageNumber` and `totalPages` are filled in.
 */
headerTemplate?: undefined | string,
/**
 * HTML for the bottom of each page, like `headerTemplate`.
 */
footerTemplate?: undefined | string,
/**
 * Include the structure that screen readers use.
 */
tagged?: undefined | boolean,
/**
 * Include the headings as bookmarks.
 */
outline?: undefined | boolean, };

/**
 * Where the browser may go. A refusal by any rule wins, and cloud metadata addresses are always refused.
 */
export type PolicyOptions = {
/**
 * Hosts to refuse, each with its subdomains: `example.com`, `*.example.com`, `example.com:8443`, a URL (its
 * path is ignored), an IP address or a range such as `10.0.0.0/8`. In a browser that we launch, an address or
 * range also refuses the names that resolve to it.
 */
blockHosts?: undefined | Array<string>,
/**
 * The only hosts to allow, written as in `blockHosts`. An empty list refuses every host.
 */
allowHosts?: undefined | Array<string>,
/**
 * `false` refuses addresses that are neither public nor loopback, even those in `allowHosts`. Default: `true`.
 */
allowPrivateNetwork?: undefined | boolean,
/**
 * `false` refuses `localhost` and loopback addresses, even those in `allowHosts`. Default: `true`.
 */
allowLoopback?: undefined | boolean,
/**
 * Schemes that may be opened besides `http`, `https` and `about:blank`, such as `file` or `data`.
 */
allowSchemes?: undefined | Array<string>,
/**
 * Hosts whose certificates are accepted whatever is wrong with them, written as in `blockHosts`.
 */
trustHosts?: undefined | Array<string>,
/**
 * Paths of the certificates (PEM or DER) of more authorities to trust, in a browser that we launch.
 */
trustCertificates?: undefined | Array<string>, };

/**
 * The frames that a page rendered, and what it rendered them on.
 */
export type RawFrames = {
/**
 * The milliseconds from each frame to the next.
 */
intervals: Array<number>,
/**
 * Whether `until` became truthy in time. True without one.
 */
ready: boolean,
/**
 * How long the wait for `until` took.
 */
waitedMs: number,
/**
 * The last thing that `until` threw.
 */
untilError?: undefined | string,
/**
 * Measuring ended because no frame came for `STALL_MS`.
 */
stalled: boolean,
/**
 * The document's `visibilityState`.
 */
visibility: string,
/**
 * Whether the document has the focus.
 */
focused: boolean,
/**
 * Device pixels to one CSS pixel.
 */
devicePixelRatio: number,
/**
 * Width and height in CSS pixels.
 */
viewport: [number, number],
/**
 * What draws the page's WebGL and WebGPU.
 */
gpu: GpuInfo, };

/**
 * What to do differently.
 */
export type ReplayOptions = {
/**
 * By the `field` of a step, in any case. Each secret field needs one.
 */
values?: undefined | Record<string, string | number | boolean | string[]>, };

/**
 * One request. Each step of a redirect is one.
 */
export type RequestEntry = {
/**
 * For `response`, such as `r12`.
 */
id: string,
/**
 * Such as `GET`.
 */
method: string,
/**
 * Up to 2,000 characters.
 */
url: string,
/**
 * 0 while there is no reply.
 */
status: number,
/**
 * Such as `document`, `fetch`, `xhr`, `script` or `image`.
 */
type: string,
/**
 * How long it took, or has taken so far.
 */
ms: number,
/**
 * The browser's reason, if it broke off, such as `net::ERR_CONNECTION_REFUSED`.
 */
error?: undefined | string, };

/**
 * Which requests to list.
 */
export type RequestsOptions = {
/**
 * Only those with each of these words in their method, address, status or type.
 */
find?: undefined | string,
/**
 * Only those that got no reply, or a status of 400 or more.
 */
failed?: undefined | boolean,
/**
 * The current page's by default.
 */
since?: undefined | Since, };

/**
 * The reply to a request.
 */
export type ResponseDetails = {
/**
 * The request that it answers.
 */
request: RequestEntry,
/**
 * By lower-case name. Those that could sign someone in are `[redacted]`.
 */
headers: { [key in string]: string },
/**
 * Up to 20,000 characters.
 */
body?: undefined | string,
/**
 * Why there is no `body`.
 */
whyNoBody?: undefined | string, };

/**
 * A picture of the page.
 */
export type Screenshot = {
/**
 * The picture.
 */
png: Buffer,
/**
 * In pixels of the picture.
 */
width: number,
/**
 * In pixels of the picture.
 */
height: number,
/**
 * "the visible page", "the whole page", or the element.
 */
what: string,
/**
 * In CSS pixels, as `clickAt` counts.
 */
cssWidth: number,
/**
 * In CSS pixels, as `clickAt` counts.
 */
cssHeight: number,
/**
 * Pixels of the picture to one CSS pixel.
 */
devicePixelRatio: number,
/**
 * How many parts there are, if `part` was given.
 */
parts?: undefined | number,
/**
 * Where it was saved.
 */
path?: undefined | string, };

/**
 * What to take a picture of. By default, the visible page.
 */
export type ScreenshotOptions = {
/**
 * One element.
 */
target?: undefined | Target,
/**
 * The whole page, not only what is in view.
 */
fullPage?: undefined | boolean,
/**
 * One stretch of the whole page or of the element, from 1, short enough to stay legible.
 */
part?: undefined | number,
/**
 * Do not shrink the picture to 1,456 pixels a side and 1.15 megapixels, which is what suits a model.
 */
fullSize?: undefined | boolean,
/**
 * Draw its ref on each listed element that is not covered.
 */
annotate?: undefined | boolean,
/**
 * Also write the picture under `artifacts/` in the output folder.
 */
save?: undefined | boolean, };

/**
 * A way to scroll.
 */
export type ScrollDirection = "up" | "down" | "left" | "right" | "top" | "bottom";

/**
 * What to scroll, and which way.
 */
export type ScrollOptions = {
/**
 * By most of a screen, or to the top or bottom. Without it, `target` is brought into view.
 */
direction?: undefined | ScrollDirection,
/**
 * A pane, or any element in it. By default, the page or its main pane.
 */
target?: undefined | Target, };

/**
 * Where a log begins: at the current page, at the last action, or when the tab opened.
 */
export type Since = "page" | "action" | "tab";

/**
 * What to show. By default, what is on the screen and a little around it.
 */
export type SnapshotOptions = {
/**
 * Only the rows that hold this phrase, or one of these, in any case and with or without accents.
 */
find?: undefined | OneOrMany,
/**
 * Only this element and those inside it.
 */
within?: undefined | Target,
/**
 * List in document order, after skipping this many.
 */
offset?: undefined | number,
/**
 * How many elements to list, up to 10,000, in place of the usual budget.
 */
limit?: undefined | number, };

/**
 * One item of localStorage.
 */
export type StorageItem = {
/**
 * Its key.
 */
name: string,
/**
 * Never logged.
 */
value: string, };

/**
 * Whoever holds this is signed in. Keep it from models and logs.
 */
export type StorageState = {
/**
 * As Playwright lists them.
 */
cookies: Array<Cookie & { domain: string; path: string; expires: number; httpOnly: boolean; secure: boolean; sameSite: 'Strict' | 'Lax' | 'None' }>,
/**
 * Those that have any localStorage.
 */
origins: Array<StoredOrigin>, };

/**
 * One origin's localStorage.
 */
export type StoredOrigin = {
/**
 * Such as `https://example.com`.
 */
origin: string,
/**
 * Its items.
 */
localStorage: Array<StorageItem>, };

/**
 * Which cookies to import. Give either `cookies` or `file`.
 */
export type SyncCookiesOptions = {
/**
 * Cookies as Playwright, Puppeteer, Selenium, Electron or a browser extension lists them.
 */
cookies?: undefined | Array<Cookie>,
/**
 * With `cookies`: the localStorage of a storage state.
 */
origins?: undefined | Array<StoredOrigin>,
/**
 * The path of a JSON list of cookies, a Playwright storage state or a Netscape cookies.txt.
 */
file?: undefined | string,
/**
 * Only cookies of these domains and their subdomains are imported.
 */
domains: Array<string>,
/**
 * Needed to send cookies to a remote `cdpUrl`, which it must name.
 */
consent?: undefined | string, };

/**
 * What `syncCookies` did. It never holds a cookie's value.
 */
export type SyncedCookies = {
/**
 * How many cookies were set.
 */
imported: number,
/**
 * How many belong to other domains.
 */
skipped: number,
/**
 * How many had expired.
 */
expired: number,
/**
 * The origins whose localStorage was set, if any.
 */
origins?: undefined | Array<string>,
/**
 * `local`, `host` for a host target, or `cdp:<host>:<port>`.
 */
target: string,
/**
 * The named domains, in lower-case ASCII: the scope of the access that was granted.
 */
cookieImportDomains: Array<string>, };

/**
 * One of the browser's tabs.
 */
export type TabInfo = {
/**
 * Such as `t2`. For `selectTab` and `closeTab`.
 */
id: string,
/**
 * Chromium's own id, which other clients of the same browser know it by. It serves as `id` too.
 */
targetId: string,
/**
 * Its page's title.
 */
title: string,
/**
 * Its page's address.
 */
url: string,
/**
 * Whether it is the one that calls act on.
 */
active: boolean, };

/**
 * A table, a grid or a list of cards.
 */
export type Table = {
/**
 * Its headings. The columns of cards are named by their classes. Empty if it has none.
 */
columns: Array<string>,
/**
 * Every row that the page has drawn.
 */
rows: Array<TableRow>,
/**
 * How many more rows a grid says that it has. It draws them as it is scrolled.
 */
undrawn?: undefined | number, };

/**
 * One row or card.
 */
export type TableRow = {
/**
 * The text of each column.
 */
cells: Array<string>,
/**
 * The addresses of its links.
 */
links: Array<string>,
/**
 * If the row itself can be clicked.
 */
ref?: undefined | string, };

/**
 * An element: a ref from a snapshot, a CSS selector, or a name with an optional role. A whole name wins over one
 * that only holds those words, which `exact` rules out. `in` is a text of its row, card, section or dialog, and `nth`
 * picks among equals, from 1, or from -1 for the last. Several matches are an error that lists them.
 */
export type Target = string | { ref: string } | { selector: string; in?: undefined | string; nth?: undefined | number } | { name: string; role?: undefined | string; in?: undefined | string; nth?: undefined | number; exact?: undefined | boolean };

/**
 * Which text to read.
 */
export type TextOptions = {
/**
 * Only the text of this element.
 */
within?: undefined | Target,
/**
 * As Markdown, with tables, and with refs as the targets of links.
 */
markdown?: undefined | boolean,
/**
 * How many characters to skip.
 */
offset?: undefined | number, };

/**
 * A tool's input, as an object or as its JSON text.
 */
export type ToolInput = Record<string, unknown> | string;

/**
 * A size in CSS pixels.
 */
export type Viewport = { width: number, height: number, };

/**
 * What to wait for. All that are given must hold at once.
 */
export type WaitForOptions = {
/**
 * Text that the page shows, in any frame and any letter case.
 */
text?: undefined | string,
/**
 * Text that the page no longer shows.
 */
gone?: undefined | string,
/**
 * A part of the address. `*` stands for anything.
 */
url?: undefined | string,
/**
 * An element that is on show.
 */
target?: undefined | Target, };
