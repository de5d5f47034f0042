// Registers the tools of the handler that served this file with the browser's
// WebMCP API, and forwards calls to that handler.

/**
 * @typedef {Omit<WebMCP.ModelContextTool, "execute">} Definition
 * @typedef {{type?: string, title?: string, description?: string, enum?: unknown[], default?: unknown}} Field
 * @typedef {{message: string, schema: {properties?: Record<string, Field>}, state: string}} Question
 * @typedef {{result: unknown, isError?: boolean, navigate?: string, events?: string[], notes?: string[], question?: Question}} Answer
 */

(() => {
  "use strict";

  const script = document.currentScript;
  if (!(script instanceof HTMLScriptElement)) return;
  const base = new URL(".", script.src).href;

  const loaded = Symbol.for(`storetools.webmcp ${base}`);
  if (loaded in window) return;
  Object.defineProperty(window, loaded, { value: true });

  // The token is what makes document.modelContext appear, so it goes in first.
  if (script.dataset.originTrial) {
    const meta = document.createElement("meta");
    meta.httpEquiv = "origin-trial";
    meta.content = script.dataset.originTrial;
    document.head.append(meta);
  }
  const context = document.modelContext;
  if (!context) return;

  /**
   * @param {"list" | "call"} path
   * @param {object} body
   * @param {AbortSignal} [signal]
   */
  const post = (path, body, signal) =>
    fetch(base + path, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      // A call that follows a navigating one is about the page that it asked for.
      body: JSON.stringify({ ...body, url: destination ?? location.href }),
      signal,
    });

  // A result is lost if the page unloads before the browser has passed it on. So
  // navigation waits until calls have been quiet for a moment, and so do events,
  // whose listeners may reload the page.
  const quietMillis = 100;
  let running = 0;
  let timer = 0;
  /** @type {string | undefined} */
  let destination;
  /** @type {CustomEvent[]} */
  const events = [];

  const settle = () => {
    const url = destination;
    destination = undefined;
    for (const event of events.splice(0)) document.dispatchEvent(event);
    if (url) location.assign(url);
  };

  /**
   * Puts a tool's question to the visitor, in the browser's own dialogs, which
   * are not part of the page that the agent works on.
   * @param {Question} question
   */
  const ask = ({ message, schema, state }) => {
    const fields = Object.entries(schema.properties ?? {});
    if (fields.length === 0) return { state, accepted: confirm(message) };
    /** @type {[string, string | boolean][]} */
    const values = [];
    for (const [key, field] of fields) {
      const choices = field.enum ? ` (${field.enum.join(", ")})` : "";
      const text = `${message}\n\n${field.title ?? field.description ?? key}${choices}`;
      const value = field.type === "boolean" ? confirm(text) : prompt(text, String(field.default ?? ""));
      if (value === null) return { state, accepted: false };
      values.push([key, value]);
    }
    // Cancel on a yes-or-no field cannot be told from dismissing the form.
    const accepted = values.some(([, value]) => value !== false);
    return { state, accepted, content: Object.fromEntries(values) };
  };

  /**
   * Failures are returned as values, as the browser drops a thrown error's message.
   * @param {string} name
   * @param {object} input
   * @param {AbortSignal} [signal]
   */
  const call = async (name, input, signal) => {
    running++;
    clearTimeout(timer);
    try {
      let response = await post("call", { name, arguments: input, answer: {} }, signal);
      /** @type {Answer} */
      let answer = await response.json();
      for (let asked = 0; answer.question && asked < 8; asked++) {
        response = await post("call", { name, arguments: input, answer: ask(answer.question) }, signal);
        answer = await response.json();
      }
      if (response.status === 404) void refresh();
      for (const type of answer.events ?? []) {
        events.push(new CustomEvent(type, { bubbles: true, detail: { tool: name } }));
      }
      if (answer.navigate && /^https?:\/\//.test(answer.navigate)) destination = answer.navigate;
      if (answer.notes) return { result: answer.result, notes: answer.notes };
      return answer.result ?? { error: `The site answered with status ${response.status}.` };
    } catch {
      return { error: "The site did not answer. The call may or may not have taken effect." };
    } finally {
      if (--running === 0) timer = setTimeout(settle, quietMillis);
    }
  };

  /** @type {Map<string, {definition: string, registration: AbortController}>} */
  const registered = new Map();

  // Makes the browser's tools those that are on now, leaving unchanged ones alone.
  const sync = async () => {
    const response = await post("list", {});
    if (!response.ok && response.status !== 401) throw new Error(await response.text());
    /** @type {Definition[]} */
    const tools = response.ok ? (await response.json()).tools : [];

    const wanted = new Map(tools.map((tool) => [tool.name, JSON.stringify(tool)]));
    for (const [name, { definition, registration }] of registered) {
      if (wanted.get(name) === definition) continue;
      registration.abort();
      registered.delete(name);
    }
    await Promise.all(tools.filter((tool) => !registered.has(tool.name)).map(register));
  };

  /** @param {Definition} tool */
  const register = async (tool) => {
    const registration = new AbortController();
    try {
      await context.registerTool(
        { ...tool, execute: (input, options) => call(tool.name, input, options?.signal) },
        { signal: registration.signal },
      );
      registered.set(tool.name, { definition: JSON.stringify(tool), registration });
    } catch (error) {
      console.warn(`WebMCP: ${tool.name} was not registered:`, error);
    }
  };

  let syncing = Promise.resolve();
  const refresh = () => {
    syncing = syncing.then(sync).catch((error) => console.warn("WebMCP: the tools could not be listed:", error));
    return syncing;
  };

  const ready = refresh();
  context.waitForToolsUntil?.(ready);

  addEventListener("pageshow", (event) => {
    if (event.persisted) void refresh();
  });
  // Coming back to this page must not replay a navigation that was still waiting.
  addEventListener("pagehide", () => {
    destination = undefined;
  });
  document.addEventListener("storetools:refresh", refresh);
})();
