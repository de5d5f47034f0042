// The view's side of MCP Apps: JSON-RPC with the host, over postMessage.

/**
 * @typedef {object} HostContext
 * @property {"light" | "dark"} [theme]
 * @property {string} [locale]
 * @property {{variables?: Record<string, string | undefined>}} [styles]
 *
 * @typedef {object} ToolResult
 * @property {{type: string, text?: string}[]} [content]
 * @property {unknown} [structuredContent]
 * @property {boolean} [isError]
 * @property {{"storetools/carts"?: {shop: string, id: string}[]}} [_meta]
 */

const host = {
  /** @type {{openLinks?: object, serverTools?: object, updateModelContext?: object, message?: object}} */
  can: {},
  /** @type {string | undefined} */
  locale: undefined,
  /** @type {Record<string, (params: any) => void>} */
  handlers: {},
  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
  pending: new Map(),
  lastID: 0,

  /** @param {object} message */
  send(message) {
    parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  },

  /**
   * @param {string} method
   * @param {object} params
   * @returns {Promise<any>}
   */
  request(method, params) {
    return new Promise((resolve, reject) => {
      this.pending.set(++this.lastID, { resolve, reject });
      this.send({ id: this.lastID, method, params });
    });
  },

  /** @param {MessageEvent} event */
  receive({ source, data }) {
    if (source !== parent || data?.jsonrpc !== "2.0") return;
    if (data.method === undefined) {
      const call = this.pending.get(data.id);
      this.pending.delete(data.id);
      if (data.error) call?.reject(new Error(data.error.message));
      else call?.resolve(data.result);
    } else if (data.id === undefined) {
      this.handlers[data.method]?.(data.params ?? {});
    } else if (data.method === "ping" || data.method === "ui/resource-teardown") {
      this.send({ id: data.id, result: {} });
    } else {
      this.send({ id: data.id, error: { code: -32601, message: "Method not found" } });
    }
  },

  /** @param {HostContext} context */
  adopt({ theme, locale, styles }) {
    const root = document.documentElement;
    if (theme) root.style.colorScheme = theme;
    this.locale = locale ?? this.locale;
    for (const [name, value] of Object.entries(styles?.variables ?? {})) {
      if (value && name.startsWith("--")) root.style.setProperty(name, value);
    }
  },

  async connect() {
    addEventListener("message", (event) => this.receive(event));
    this.handlers["ui/notifications/host-context-changed"] = (context) => this.adopt(context);
    const { hostCapabilities, hostContext } = await this.request("ui/initialize", {
      protocolVersion: "2026-01-26",
      appInfo: { name: "storetools-cards", version: "1" },
      appCapabilities: { availableDisplayModes: ["inline"] },
    });
    this.can = hostCapabilities ?? {};
    this.adopt(hostContext ?? {});
    this.send({ method: "ui/notifications/initialized", params: {} });
    new ResizeObserver(() => {
      const height = Math.ceil(document.body.getBoundingClientRect().height);
      this.send({ method: "ui/notifications/size-changed", params: { height } });
    }).observe(document.body);
  },
};

/**
 * Returns the JSON document of a result, or an empty object if it has none.
 * @param {ToolResult} result
 * @returns {any}
 */
function documentOf(result) {
  try {
    return result.structuredContent ?? JSON.parse(result.content?.[0]?.text ?? "") ?? {};
  } catch {
    return {};
  }
}
