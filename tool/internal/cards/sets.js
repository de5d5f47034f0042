// What the view shows, and how each tool set supplies it.

/**
 * @typedef {{amount: number, currency: string, display?: string}} Money
 * @typedef {{name: string, value: string}} Choice
 * @typedef {{id: string, name: string, price: Money}} Plan
 * @typedef {{content: string, url?: string, image_url?: string}} Disclosure such as of allergens, which must be shown beside its item
 *
 * @typedef {object} Card
 * @property {string} id of the variant on show, or of its product
 * @property {string} title
 * @property {string} [brand]
 * @property {string} [image]
 * @property {string} [url]
 * @property {string} [shop]
 * @property {Money} price
 * @property {Money} [listPrice]
 * @property {boolean} available
 * @property {string[]} lacks
 * @property {Disclosure[]} [disclosures]
 *
 * @typedef {object} Picker
 * @property {string} productID
 * @property {string} variantID
 * @property {string} description
 * @property {Choice[]} choices
 * @property {{name: string, values: {label: string, available: boolean}[]}[]} options
 * @property {Plan[]} plans
 * @property {boolean} planRequired
 * @typedef {Card & Picker} Product
 *
 * @typedef {{id?: string, variantID: string, quantity: number, custom?: boolean}} Entry a custom one has attributes or a plan
 * @typedef {Entry & {title: string, details: string, image?: string, total: Money, disclosures?: Disclosure[]}} Line
 * @typedef {{id: string, shop?: string, lines: Line[], total: Money, codes: string[], url?: string, document: any}} Cart
 *
 * @typedef {object} ToolSet
 * @property {(doc: any) => Card[]} cards
 * @property {(doc: any) => Product | undefined} product
 * @property {(doc: any, shop?: string) => Cart} cart
 * @property {(card: Card, choices: Choice[]) => Promise<any>} getProduct the first choice is the one to keep
 * @property {(shop?: string) => Promise<any>} getCart undefined if there is none yet
 * @property {(cart: Cart | undefined, entries: Entry[], shop?: string) => Promise<any>} putCart
 * @property {(cart: Cart) => Promise<string | undefined>} checkoutURL
 */

/** What the app has named each tool, or "" if it has dropped it. @type {Record<string, string>} */
const toolNames = JSON.parse(document.body.dataset.tools ?? "{}");

/** @param {string[]} names */
const canCall = (...names) => Boolean(host.can.serverTools) && names.every((name) => toolNames[name]);

/** The id of the cart at each shop, for the shopper set. @type {Map<string, string>} */
const cartIDs = new Map();

/**
 * Calls a tool for the shopper, and returns its document even if it failed.
 * @param {string} name
 * @param {object} args
 */
async function call(name, args) {
  return noted(await host.request("tools/call", { name: toolNames[name], arguments: args, _meta: { "storetools/view": true } }));
}

/** @param {ToolResult} result */
function noted(result) {
  for (const { shop, id } of result._meta?.["storetools/carts"] ?? []) cartIDs.set(shop, id);
  return { ...documentOf(result), failed: result.isError === true };
}

/** @param {Entry[]} entries */
const lineItems = (entries) => entries.map(({ id, variantID, quantity }) => ({ id, item: { id: variantID }, quantity }));

/** @param {any} doc @returns {string[]} */
const messageCodes = (doc) => (doc.messages ?? []).map((/** @type {any} */ m) => m.code);

/** @param {unknown[]} parts @param {Record<string, string>} [attributes] */
const lineDetails = (parts, attributes = {}) =>
  [...parts, ...Object.entries(attributes).map(([name, value]) => `${name}: ${value}`)].filter(Boolean).join(" · ");

/** @param {any} p @returns {Card} */
const storefrontCard = (p) => ({
  id: p.variant_id,
  title: p.title,
  brand: p.vendor,
  image: p.image,
  url: p.url,
  price: p.price ?? p.price_range.min,
  listPrice: p.list_price,
  available: p.available,
  lacks: p.lacks ?? [],
});

/** @type {ToolSet} */
const storefront = {
  cards: (doc) => doc.products.map(storefrontCard),

  product(p) {
    if (!p.variants) return undefined;
    const [v] = p.variants;
    /** @type {(name: string, label: string) => boolean} */
    const available = (name, label) =>
      p.variants.length < p.variant_count
        ? p.available_options.some((/** @type {any} */ o) => o.name === name && o.values.includes(label))
        : p.variants.some((/** @type {any} */ other) =>
            other.availability.available &&
            other.options.every((/** @type {Choice} */ c, /** @type {number} */ i) => c.value === (c.name === name ? label : v.options[i]?.value)));
    return {
      ...storefrontCard(p),
      image: v.image ?? p.image,
      price: v.price,
      listPrice: v.list_price,
      available: v.availability.available,
      productID: p.id,
      variantID: v.id,
      description: p.description,
      choices: v.options,
      options: p.options.map((/** @type {any} */ { name, values }) => ({
        name,
        values: values.map((/** @type {string} */ label) => ({ label, available: available(name, label) })),
      })),
      plans: (v.plans ?? []).map((/** @type {any} */ plan) => ({ ...plan, id: plan.variant_id })),
      planRequired: p.plan_required === true,
    };
  },

  cart: (doc) => ({
    id: doc.id,
    total: doc.total_price,
    codes: messageCodes(doc),
    document: doc,
    lines: doc.line_items.map((/** @type {any} */ l) => ({
      id: l.id,
      variantID: l.item.id,
      quantity: l.quantity,
      custom: Boolean(l.attributes || l.plan),
      title: l.item.title,
      details: lineDetails([l.item.variant_title, l.plan], l.attributes),
      image: l.item.image,
      total: l.line_price,
    })),
  }),

  async getProduct(card, choices) {
    const get = (/** @type {Choice[]} */ selected) => call("get_product", { catalog: { id: card.id, selected_options: selected } });
    const doc = await get(choices);
    return doc.failed && choices.length > 1 ? get(choices.slice(0, 1)) : doc; // no variant has them all
  },
  getCart: () => call("get_cart", {}),
  putCart: (_, entries) => call("update_cart", { cart: { line_items: lineItems(entries) } }),
  checkoutURL: async () => (await call("proceed_to_checkout", {})).navigating_to,
};

/**
 * Returns the disclosures about the item at a path, and about the whole document.
 * @param {any} doc
 * @param {string} path
 * @returns {Disclosure[]}
 */
const disclosures = (doc, path) =>
  (doc.messages ?? []).filter((/** @type {any} */ m) => m.presentation === "disclosure" && (m.path ?? path).startsWith(path));

/** @param {any} p @param {Disclosure[]} disclosures @returns {Card} */
function shopperCard(p, disclosures) {
  const [v] = p.variants;
  const media = [...(v.media ?? []), ...(p.media ?? [])].find((m) => m.type === "image");
  return {
    id: v.id,
    title: p.title,
    brand: document.body.dataset.set === "shopper" ? (v.seller?.name ?? v.seller?.domain) : undefined,
    image: media?.url,
    url: v.url ?? p.url,
    shop: v.seller?.domain,
    price: v.price,
    listPrice: v.list_price,
    available: v.availability?.available !== false,
    lacks: p.lacks ?? [],
    disclosures,
  };
}

/** A set for one store has no shop argument. @param {string} [shop] */
const shopKey = (shop) => (document.body.dataset.set === "shopper" && shop) || "";
/** @param {string} [shop] */
const at = (shop) => (shopKey(shop) ? { shop } : {});

/** @type {ToolSet} */
const shopper = {
  cards: (doc) => doc.products.map((/** @type {any} */ p, /** @type {number} */ i) => shopperCard(p, disclosures(doc, `$.products[${i}]`))),

  product(doc) {
    const p = doc.product;
    if (!p) return undefined;
    const [v] = p.variants;
    return {
      ...shopperCard(p, disclosures(doc, "$.product")),
      productID: p.id,
      variantID: v.id,
      description: p.description?.plain ?? "",
      choices: (v.options ?? []).map((/** @type {any} */ c) => ({ name: c.name, value: c.label })),
      options: (p.options ?? []).map((/** @type {any} */ { name, values }) => ({
        name,
        values: values.map((/** @type {any} */ value) => ({ label: value.label, available: value.available !== false })),
      })),
      plans: v.plans ?? [],
      planRequired: p.plan_required === true,
    };
  },

  cart(doc, shop) {
    /** @param {any[]} rows @returns {Money} */
    const total = (rows = []) => ({ amount: rows.find((row) => row.type === "total")?.amount ?? 0, currency: doc.currency });
    cartIDs.set(shopKey(shop), doc.id);
    return {
      id: doc.id,
      shop,
      total: total(doc.totals),
      codes: messageCodes(doc),
      url: doc.continue_url,
      document: doc,
      lines: doc.line_items.map((/** @type {any} */ l, /** @type {number} */ i) => ({
        id: l.id,
        variantID: l.item.id,
        quantity: l.quantity,
        custom: Boolean(l.attributes || l.plan),
        title: l.item.title,
        details: lineDetails([l.plan], l.attributes),
        image: l.item.image_url,
        total: total(l.totals),
        disclosures: disclosures(doc, `$.line_items[${i}]`),
      })),
    };
  },

  getProduct: (card, choices) =>
    call("get_product", {
      catalog: {
        id: card.id,
        selected: choices.map((c) => ({ name: c.name, label: c.value })),
        preferences: choices.map((c) => c.name),
        filters: shopKey(card.shop) ? { shops: [card.shop] } : undefined,
      },
    }),

  async getCart(shop) {
    const id = cartIDs.get(shopKey(shop));
    const doc = id && (await call("get_cart", { ...at(shop), id }));
    return !doc || messageCodes(doc).includes("not_found") ? undefined : doc;
  },

  putCart(cart, entries, shop) {
    const line_items = lineItems(entries);
    if (!cart) return call("create_cart", { ...at(shop), cart: { line_items } });
    const { buyer, context, discounts } = cart.document; // an update replaces these too
    return call("update_cart", { ...at(shop), id: cart.id, cart: { line_items, buyer, context, discounts } });
  },

  checkoutURL: async (cart) => cart.url,
};

const set = document.body.dataset.set === "storefront" ? storefront : shopper;
