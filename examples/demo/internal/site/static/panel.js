// The panel lets a person call the page's tools as an agent would. It talks to
// the WebMCP handler directly, so it works in any browser.

const panel = document.querySelector("#panel");
const [details, form, outcome, output] = ["details", "form", ".outcome", "pre"].map((s) => panel.querySelector(s));
const button = form.querySelector("button");

// What the panel shows outlasts the navigation that a tool asks for, but not a sign-in or a sign-out.
const state = JSON.parse(sessionStorage.panel ?? "{}");
const remember = (change) => (sessionStorage.panel = JSON.stringify(Object.assign(state, change)));
if (state.signedIn !== panel.dataset.signedIn) remember({ signedIn: panel.dataset.signedIn, last: undefined });

// featured returns the page's first product, or the store's on a page that has none.
async function featured() {
  const read = async (name, input) => (await post("call", { name, arguments: input })).result;
  const { product: id, variant } = document.querySelector("[data-product]")?.dataset ?? {};
  const product = id ? await read("get_product", { catalog: { id } }) : (await read("browse_store", { collection: "all" })).products?.[0];
  return { ...product, ...(variant && { variant_id: variant }) };
}

// example returns arguments that suit the page on show.
async function example(name) {
  const cart = (quantity) => (p) => ({ cart: { line_items: [{ item: { id: p.variant_id }, quantity }] } });
  const choice = ({ name, values }) => ({ name, value: values.includes("Purple") ? "Purple" : values.at(-1) });
  const input = {
    search_catalog: { catalog: { query: "warm hat" } },
    browse_store: { collection: "all", sort_by: "price-ascending", navigate: true },
    get_product: (p) => ({ catalog: { id: p.handle, navigate: true } }),
    show_variant: (p) => ({
      catalog: { handle: p.handle, ...(p.options?.length ? { selected_options: [choice(p.options[0])] } : { variant_id: p.variant_id }) },
    }),
    create_cart: cart(1),
    update_cart: cart(2),
    ask_business: { ask: { query: "Can I send something back?" } },
  }[name];
  return typeof input === "function" ? input(await featured().catch(() => ({}))) : (input ?? {});
}

// format indents JSON, but keeps short values on one line.
function format(value, indent = "", label = "") {
  const line = JSON.stringify(value, null, 1).replace(/\n */g, " ");
  if (value === null || typeof value !== "object" || (indent + label + line).length <= 44) return indent + label + line;
  const list = Array.isArray(value);
  const parts = Object.entries(value).map(([key, v]) => format(v, indent + " ", list ? "" : `${JSON.stringify(key)}: `));
  return `${indent}${label}${list ? "[" : "{"}\n${parts.join(",\n")}\n${indent}${list ? "]" : "}"}`;
}

async function post(path, body) {
  const response = await fetch("/webmcp/" + path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ ...body, url: location.href }),
  });
  return response.json();
}

let filling = Promise.resolve();

function select(tool, text) {
  form.elements.tool.value = tool.name;
  form.elements.arguments.value = text ?? "";
  panel.querySelector(".description").textContent = tool.description;
  if (text !== undefined) return;
  filling = example(tool.name).then((input) => {
    if (form.elements.tool.value === tool.name) form.elements.arguments.value ||= format(input);
  });
}

// A cart tool refuses with the cart itself, and the reason is among its messages.
function show({ name, result, isError }) {
  const messages = result?.messages?.filter((m) => m.type !== "info") ?? [];
  const refused = messages.some((m) => m.type === "error");
  const verb = refused ? "was refused" : isError ? "failed" : "returned";
  outcome.textContent = [`${name} ${verb}.`, result?.error, ...messages.map((m) => m.content)].filter(Boolean).join(" ");
  outcome.classList.toggle("failed", Boolean(isError) || refused);
  output.textContent = typeof result === "string" ? result : format(result);
  output.hidden = false;
  output.scrollTop = 0;
}

// A refusal shows the agent the cart, so a second update_cart goes through. A
// double click or a held key must not make that call before the first is read.
button.addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
form.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.target !== form.elements.arguments && event.preventDefault());
let calling = false;

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (calling) return;
  calling = true;
  await filling;
  const name = form.elements.tool.value;
  const text = form.elements.arguments.value;
  let answer;
  try {
    answer = await post("call", { name, arguments: JSON.parse(text.trim() || "{}") });
  } catch (error) {
    answer = { result: { error: error.message }, isError: true };
  }
  calling = false;
  remember({ last: { name, text, result: answer.result, isError: answer.isError } });
  show(state.last);
  outcome.scrollIntoView({ block: "nearest" });
  for (const type of answer.events ?? []) document.dispatchEvent(new CustomEvent(type, { detail: { tool: name } }));
  if (answer.navigate) location.assign(answer.navigate);
});

// It starts open where there is room for it beside the store.
const wide = matchMedia("(min-width: 64rem)");
const fit = () => (details.open = wide.matches && (state.open ?? true));
wide.addEventListener("change", fit);
fit();
details.querySelector("summary").addEventListener("click", () => remember({ open: !details.open }));
panel.querySelector(".support").textContent = document.modelContext
  ? "Your browser has WebMCP, so its agent sees these too."
  : "Your browser lacks WebMCP, but you can call these here.";
panel.hidden = false;

const { tools = [] } = await post("list", {});
panel.querySelector(".count").textContent = tools.length;
for (const tool of tools) {
  const radio = Object.assign(document.createElement("input"), { type: "radio", name: "tool", value: tool.name });
  radio.addEventListener("change", () => select(tool));
  const label = document.createElement("label");
  label.append(radio, tool.name);
  form.querySelector("fieldset").append(label);
}
const initial = tools.find((tool) => tool.name === (state.last?.name ?? "search_catalog"));
if (initial) select(initial, state.last?.text);
if (state.last) show(state.last);
