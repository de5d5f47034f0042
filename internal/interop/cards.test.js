// The product cards, in Chromium behind the official app-bridge. Set SCREENSHOTS to
// a folder to keep a picture of each screen.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { build } from "esbuild";
import { chromium } from "playwright-core";

import { program, startDemo } from "./demo.js";

const bundle = await build({ entryPoints: [join(import.meta.dirname, "host.js")], bundle: true, write: false, format: "esm" });
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim(),
  args: ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});
after(() => browser.close());

/** The policy that the specification has a host build from a view's declared domains. */
function policy({ resourceDomains = [] }) {
  const from = resourceDomains.join(" ");
  return `default-src 'none'; script-src 'self' 'unsafe-inline' ${from}; style-src 'self' 'unsafe-inline' ${from}; img-src 'self' data: ${from};
    font-src 'self' ${from}; media-src 'self' data: ${from}; connect-src 'none'; frame-src 'none'; object-src 'none'; base-uri 'self'`.replace(/\s+/g, " ");
}

async function serve(t, handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => (server.closeAllConnections(), server.close()));
  return `http://127.0.0.1:${server.address().port}`;
}

const everything = { serverTools: {}, openLinks: {}, updateModelContext: { text: {} }, message: { text: {} } };

/** Opens a chat with one of the demo's servers. Its show is a call by the model, whose result gets a view. */
async function chat(t, { url, headers }, { width = 720, theme = "light", capabilities = everything } = {}) {
  const client = new Client({ name: "host", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
  t.after(() => client.close());
  const { tools } = await client.listTools();
  const [resource] = (await client.readResource({ uri: tools.find((tool) => tool.name === "search_catalog")._meta.ui.resourceUri })).contents;
  assert.equal(resource.mimeType, "text/html;profile=mcp-app");
  assert.ok(Buffer.byteLength(resource.text) < 60_000);

  const src = await serve(t, (_, response) =>
    response.writeHead(200, { "content-type": "text/html", "content-security-policy": policy(resource._meta.ui.csp) }).end(resource.text));
  const home = await serve(t, (request, response) =>
    request.url === "/host.js"
      ? response.writeHead(200, { "content-type": "text/javascript" }).end(bundle.outputFiles[0].contents)
      : response.writeHead(200, { "content-type": "text/html" }).end(`<!doctype html><style>body { margin: 0 } iframe { display: block; width: 100%; border: 0 }</style>
          <script type="module" src="/host.js"></script><body>`));

  const page = await browser.newPage({ viewport: { width, height: 900 }, deviceScaleFactor: process.env.SCREENSHOTS ? 2 : 1 });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security Policy") && errors.push(message.text()));
  t.after(async () => (await page.close(), assert.deepEqual(errors, [])));
  await page.exposeFunction("callTool", (params) => client.callTool(params));
  await page.goto(home);

  const view = page.frameLocator("iframe");
  const call = async (name, input) => client.callTool({ name, arguments: input });
  const idle = () => view.locator("main:not([aria-busy]) section").waitFor();
  return {
    page,
    view,
    call,
    async show(name, input) {
      const result = await call(name, input);
      await page.evaluate((options) => window.showView(options), { src, input, result, theme, capabilities });
      await idle();
      return result.structuredContent;
    },
    async click(name, role = "button") {
      await (role === "radio" ? view.locator(`label:has([data-key$="=${name}"])`) : view.getByRole(role, { name }).first()).click();
      await idle();
    },
    async press(...keys) {
      for (const key of keys) await page.keyboard.press(key), await idle();
    },
    text: () => view.locator("body").innerText(),
    told: (what, part) => page.waitForFunction(([what, part]) => String(window.told[what]).includes(part), [what, part]),
    async shoot(name) {
      const overflow = await view.locator("html").evaluate((root) => root.scrollWidth - root.clientWidth);
      assert.equal(overflow, 0, `${name} scrolls sideways`);
      if (!process.env.SCREENSHOTS) return;
      await page.mouse.move(0, 899);
      await page.waitForTimeout(500);
      await page.locator("iframe").screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
    },
  };
}

const hoodies = { catalog: { query: "hoodie" } };

for (const set of ["storefront", "shopper"]) {
  test(`from a search to checkout in the ${set} set`, async (t) => {
    const c = await chat(t, (await startDemo(t))[set]);
    await c.show("search_catalog", { catalog: { query: "on sale" } });
    assert.match(await c.text(), /\d+% off/);
    await c.view.locator("img").first().evaluate((img) => img.decode());
    await c.shoot(`${set}-list`);

    await c.show("search_catalog", hoodies);
    await c.click("Trail Hoodie");
    await c.click("Charcoal", "radio");
    await c.click("L", "radio");
    assert.ok(await c.view.getByRole("button", { name: "Sold out" }).isDisabled());
    await c.click("Purple", "radio");
    await c.shoot(`${set}-product`);
    await c.view.getByRole("button", { name: "Add to cart" }).evaluate((button) => (button.click(), button.click()));
    await c.click("One more of");
    assert.match(await c.text(), /2 items[^]*Purple \/ L[^]*\$156\.00/);
    await c.told("context", '"quantity":2');

    // A later result has a view of its own, which adds to the same cart.
    await c.show("search_catalog", { catalog: { query: "beanie" } });
    await c.click("Beanie");
    await c.click("Add to cart");
    assert.match(await c.text(), /3 items/);
    await c.shoot(`${set}-cart`);
    await c.click(/^Check out( in store)?$/);
    await c.told("links", "/checkout?");
    if (set === "shopper") {
      await c.click("Check out here");
      await c.told("messages", "check out");
    }
  });
}

test("the model cannot undo unawares what the shopper added", async (t) => {
  const c = await chat(t, (await startDemo(t)).storefront);
  const { products } = await c.show("search_catalog", hoodies);
  await c.click("Trail Hoodie");
  await c.click("Add to cart");
  const stale = await c.call("update_cart", { cart: { line_items: [{ item: { id: products[0].variant_id }, quantity: 5 }] } });
  assert.equal(stale.structuredContent.messages[0].code, "cart_changed");
});

test("by keyboard, on a phone, in the dark", async (t) => {
  const c = await chat(t, (await startDemo(t)).storefront, { width: 360, theme: "dark" });
  const ink = () => c.view.locator("body").evaluate((body) => getComputedStyle(body).color);
  await c.show("browse_store", { collection: "all" });
  await c.shoot("phone-list");
  await c.show("search_catalog", hoodies);
  assert.equal(await ink(), "rgb(241, 242, 240)");
  await c.press("Tab", "Enter", "Tab", "ArrowRight");
  await c.told("context", '"selected"');
  await c.shoot("phone-product");
  await c.press("Tab", "Tab", "Enter", "Tab", "Tab", "Enter", "Enter");
  assert.match(await c.text(), /3 items/);
  await c.shoot("phone-cart");
  await c.press("Escape", "Escape");
  assert.match(await c.view.locator(":focus").innerText(), /Trail Hoodie/);

  await c.page.evaluate(() => window.bridge.sendHostContextChange({ theme: "light" }));
  await c.view.locator('html[style*="light"]').waitFor();
  assert.equal(await ink(), "rgb(25, 28, 26)");
});

test("store text stays text, and a near miss says so", async (t) => {
  const markup = `<img id=planted src=x onerror=alert(1)></script>`;
  const file = program("markup.csv");
  await writeFile(file, `Handle,Title,Vendor,Type,Option1 Name,Option1 Value,Variant Price\nodd,Odd ${markup},${markup},Belt,${markup},${markup},90.00\n`);
  const c = await chat(t, (await startDemo(t, "-catalog", file)).storefront);
  await c.show("search_catalog", { catalog: { query: "belt under $50" } });
  assert.match(await c.text(), /Not a match: .*50/);
  for (const next of ["Odd", "Add to cart", "One more of"]) {
    assert.ok((await c.text()).includes(markup));
    assert.equal(await c.view.locator("#planted").count(), 0);
    await c.click(next);
  }
});

test("a host that passes on no calls gets cards that open the store", async (t) => {
  const c = await chat(t, (await startDemo(t)).storefront, { capabilities: { openLinks: {} } });
  await c.show("search_catalog", hoodies);
  await c.click("Trail Hoodie");
  await c.told("links", "/products/trail-hoodie");
});
