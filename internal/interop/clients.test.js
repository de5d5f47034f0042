// Both official TypeScript clients shop at the demo, and call the tools in ./clients.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";

import * as v2 from "@modelcontextprotocol/client";
import * as v2Stdio from "@modelcontextprotocol/client/stdio";
import * as v1 from "@modelcontextprotocol/sdk/client/index.js";
import * as v1Stdio from "@modelcontextprotocol/sdk/client/stdio.js";
import * as v1HTTP from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { chromium } from "playwright-core";

import { program, startDemo } from "./demo.js";

const clients = [
  { name: "version 1", protocol: "2025-11-25", sdk: { ...v1, ...v1HTTP, ...v1Stdio } },
  { name: "version 2", protocol: "2025-11-25", sdk: { ...v2, ...v2Stdio } },
  { name: "version 2", protocol: "2026-07-28", sdk: { ...v2, ...v2Stdio }, options: { versionNegotiation: { mode: "auto" } } },
];

const refdata = process.env.STORETOOLS_REFDATA;

for (const { name, protocol, sdk, options } of clients) {
  const connect = async (t, transport) => {
    const client = new sdk.Client({ name: "interop", version: "1" }, options);
    await client.connect(transport);
    t.after(() => client.close());
    return client;
  };

  // Only the direct path gives a length to a body over 2 KiB: net/http chunks go-sdk's.
  const overHTTP = async (t, { url, headers }) => {
    const large = [];
    const watch = async (input, init) => {
      const response = await fetch(input, init);
      const method = init.body && JSON.parse(init.body).method;
      if (method?.startsWith("tools/")) {
        assert.equal(new Headers(init.headers).get("mcp-protocol-version"), protocol);
        if ((await response.clone().bytes()).length > 2048) large.push({ method, direct: response.headers.has("content-length") });
      }
      return response;
    };
    const client = await connect(t, new sdk.StreamableHTTPClientTransport(new URL(url), { requestInit: { headers }, fetch: watch }));
    return { client, large };
  };

  test(`${name} on ${protocol}`, async (t) => {
    const servers = await startDemo(t);

    await t.test("shops over HTTP, on the direct path", async (t) => {
      const { client, large } = await overHTTP(t, servers.storefront);
      await shop(client, "hoodie");
      assert.deepEqual(new Set(large.map((r) => r.method)), new Set(["tools/list", "tools/call"]));
      assert.deepEqual(large.filter((r) => !r.direct), []);
    });

    await t.test("shops over stdio", async (t) => {
      await shop(await connect(t, new sdk.StdioClientTransport({ command: program("stdio") })), "hoodie");
    });

    await t.test("shops in a real catalog", { skip: !refdata && "STORETOOLS_REFDATA is not set" }, async (t) => {
      const { storefront } = await startDemo(t, "-catalog", join(refdata, "data/catalogs/old-fashion.csv"));
      await shop((await overHTTP(t, storefront)).client, "dress");
    });

    await t.test("accepts the list of every endpoint", async (t) => {
      for (const [endpoint, server] of Object.entries(servers)) {
        const { tools } = await (await overHTTP(t, server)).client.listTools();
        assert.ok(tools.length >= 12, `${endpoint} lists ${tools.length} tools`);
      }
    });

    await t.test("tells a tool's failure from the protocol's", async (t) => {
      const { client } = await overHTTP(t, servers.storefront);
      const result = await client.callTool({ name: "search_catalog", arguments: { catalog: { qurey: "hat" } } });
      assert.equal(result.isError, true);
      assert.match(result.content[0].text, /qurey/);
      await assert.rejects(client.callTool({ name: "no_such_tool", arguments: {} }), /unknown tool/);
    });

    await t.test("is turned away with a bad token", async (t) => {
      await assert.rejects(overHTTP(t, { url: servers.storefront.url, headers: { Authorization: "Bearer wrong" } }), /401|invalid token|unauthorized/i);
    });
  });
}

test("tools that show, report and ask", async (t) => {
  execFileSync("go", ["build", "-o", program("clients"), "./clients"]);
  const server = spawn(program("clients"), { stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => server.kill());
  const origin = String(await once(server.stdout, "data")).trim();

  for (const { name, protocol, sdk, options } of clients) {
    const first = name === "version 1";
    for (const way of ["handler", "mount", "sessions", "stdio"]) {
      // go-sdk's handler with sessions does not speak the protocol that has none.
      if (way === "sessions" && protocol === "2026-07-28") continue;

      await t.test(`${name} on ${protocol}, through ${way}`, async (t) => {
        const client = new sdk.Client({ name: "interop", version: "1" }, { ...options, capabilities: { elicitation: { form: {} } } });
        let action;
        const asked = [];
        client.setRequestHandler(first ? ElicitRequestSchema : "elicitation/create", ({ params }) => {
          asked.push(params.message);
          if (params.message.startsWith("Order")) return { action };
          assert.deepEqual(params.requestedSchema.properties.width, { type: "string", enum: ["3", "5"] });
          return { action: "accept", content: { size: "M", count: 2, width: "3", gift: true, code: crypto.randomUUID(), account: "7" } };
        });
        await client.connect(way === "stdio"
          ? new sdk.StdioClientTransport({ command: program("clients"), args: ["-stdio"] })
          : new sdk.StreamableHTTPClientTransport(new URL(`${origin}/${way}`)));
        t.after(() => client.close());

        const { tools } = await client.listTools();
        assert.deepEqual(tools.find((tool) => tool.name === "label")._meta, { ui: { resourceUri: "ui://shop/label" }, "shop/kind": "return" });
        assert.equal((await client.readResource({ uri: "ui://shop/label" })).contents[0].text, "<p>Label</p>");

        const label = await client.callTool({ name: "label", arguments: { order: 1001, colour: "red" } });
        assert.deepEqual(label.content.map((part) => part.type), ["text", "image", "resource_link"]);
        assert.deepEqual(label.structuredContent, { order: "1001", carrier: "ups", ignored_arguments: ["colour: there is no such argument"] });
        assert.equal(label._meta["shop/pages"], 1);
        assert.deepEqual((await client.callTool({ name: "label", arguments: { order: "0" } })).structuredContent, { order: "0", carrier: "" });

        const reports = [];
        const watch = { onprogress: ({ progress, total, message }) => reports.push(`${progress}/${total} ${message}`) };
        await client.callTool({ name: "import", arguments: {} }, ...(first ? [undefined, watch] : [watch]));
        assert.deepEqual(reports, ["1/2 rows", "2/2 rows"]);

        const asks = protocol === "2026-07-28" || way === "sessions" || way === "stdio";
        for (const [response, outcome] of [["accept", /^Ordered\.$/], ["decline", /did not agree/], ["cancel", /did not agree/]]) {
          action = response;
          const result = await client.callTool({ name: "order", arguments: {} });
          assert.match(result.content[0].text, asks ? outcome : /cannot ask/);
          assert.deepEqual(asked.splice(0), asks ? ["Which one?", "Order 2 in size M, 3 wide?"] : []);
        }
      });
    }
  }

  await t.test("Chromium, through WebMCP", async (t) => {
    const browser = await chromium.launch({
      executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim(),
      args: ["--enable-features=WebMCP", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    t.after(() => browser.close());
    const page = await browser.newPage();
    await page.goto(origin);
    const call = (name, input = {}) => page.evaluate(async ([name, input]) => {
      let tool;
      while (!(tool = (await document.modelContext.getTools()).find((tool) => tool.name === name))) await new Promise((next) => setTimeout(next, 20));
      return document.modelContext.executeTool(tool, input);
    }, [name, input]);

    assert.match(await call("label", { order: 1001 }), /"carrier":"ups".*Label: https:\/\/shop.example\/1.pdf/);

    // What the visitor does in each dialog: null closes it.
    let responses;
    page.on("dialog", (dialog) => {
      const response = responses.shift();
      return response === null ? dialog.dismiss() : dialog.accept(response);
    });
    const form = ["M", "2", "3", null, crypto.randomUUID(), "", "7"];
    for (const [given, outcome] of [[[...form, ""], /Ordered/], [[...form, null], /did not agree/], [[null], /did not agree/]]) {
      responses = given;
      assert.match(await call("order"), outcome);
      assert.deepEqual(responses, []);
    }
  });
});

/** Searches, chooses a variant, fills the cart and gets a checkout URL. */
async function shop(client, query) {
  assert.equal((await client.listTools()).tools.length, 12);
  const call = async (name, args = {}) => {
    const result = await client.callTool({ name, arguments: args });
    assert.ok(!result.isError, result.content[0].text);
    assert.deepEqual(result.structuredContent, JSON.parse(result.content[0].text));
    return result.structuredContent;
  };

  const { products } = await call("search_catalog", { catalog: { query } });
  const card = products.find((p) => p.available && p.variant_count > 1);
  assert.match(`${card.title} ${card.product_type}`, new RegExp(query, "i"));

  const { variants } = await call("get_product", { catalog: { id: card.id } });
  const variant = variants.findLast((v) => v.availability.available);
  const chosen = await call("show_variant", { catalog: { handle: card.handle, selected_options: variant.options } });
  assert.equal(chosen.variant_id, variant.id);

  const { id } = await call("create_cart", { cart: { line_items: [{ item: { id: variant.id }, quantity: 1 }] } });
  const cart = await call("get_cart");
  assert.equal(cart.id, id);
  assert.deepEqual(cart.line_items.map((line) => [line.item.id, line.quantity]), [[variant.id, 1]]);
  assert.equal(cart.total_price.amount, variant.price.amount);

  const checkout = await call("proceed_to_checkout");
  assert.match(checkout.navigating_to, /^https?:\/\/[^/]+\/checkout/);
  assert.equal(checkout.navigated, false);
}
