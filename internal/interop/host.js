// A chat product's side of MCP Apps, on the official bridge. cards.test.js bundles
// it into a page, and passes its tool calls on to a real MCP client.
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

/** Shows the page at src as the view of a tool's result, in place of any before it. */
window.showView = async ({ src, input, result, theme, capabilities }) => {
  await window.bridge?.close();
  document.documentElement.style.colorScheme = theme;
  const frame = Object.assign(document.createElement("iframe"), { title: "view" });
  frame.sandbox = "allow-scripts allow-same-origin";
  document.body.replaceChildren(frame);

  const told = (window.told = { context: "", links: [], messages: [] });
  const bridge = (window.bridge = new AppBridge(null, { name: "host", version: "1" }, capabilities, { hostContext: { theme, locale: "en-US" } }));
  bridge.oncalltool = (params) => window.callTool(params);
  bridge.onsizechange = ({ height }) => (frame.style.height = `${height}px`);
  bridge.onupdatemodelcontext = async ({ content }) => ((told.context = content[0].text), {});
  bridge.onopenlink = async ({ url }) => (told.links.push(url), {});
  bridge.onmessage = async ({ content }) => (told.messages.push(content[0].text), {});
  const initialized = new Promise((resolve) => (bridge.oninitialized = resolve));
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.src = src;
  await initialized;
  await bridge.sendToolInput({ arguments: input });
  await bridge.sendToolResult(result);
};
