// The pieces that the screens are made of. Text only ever becomes text nodes.

/** @typedef {Node | string | false | undefined} Child */

/**
 * Returns an element. A property whose name has a dash is an attribute.
 * @param {string} selector a tag, and any classes: "p.note"
 * @param {Record<string, unknown>} properties
 * @param {(Child | Child[])[]} children
 * @returns {HTMLElement}
 */
function el(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) node.setAttribute(name, String(value));
    else Object.assign(node, { [name]: value });
  }
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

/** @param {Money} money */
function format({ amount, currency, display }) {
  if (display) return display;
  const formatter = new Intl.NumberFormat(host.locale, { style: "currency", currency });
  return formatter.format(amount / 10 ** (formatter.resolvedOptions().maximumFractionDigits ?? 2));
}

/** @param {string} [url] @returns {url is string} */
const isWebURL = (url) => /^https?:\/\//i.test(url ?? "");

/**
 * A picture that is missing, or that the host refuses, leaves the title's initial.
 * @param {{title: string, image?: string}} item
 * @param {Child} [badge]
 */
function picture({ title, image }, badge) {
  const onerror = (/** @type {Event} */ event) => /** @type {Element} */ (event.target).remove();
  return el("span.picture", {},
    el("span.initial", { "aria-hidden": true }, [...title][0]),
    isWebURL(image) && el("img", { alt: "", loading: "lazy", referrerPolicy: "no-referrer", src: image, onerror }),
    badge);
}

/** @param {Card} card */
function badge({ available, price, listPrice }) {
  if (!available) return el("span.badge", {}, "Sold out");
  const percent = listPrice ? Math.floor((100 * (listPrice.amount - price.amount)) / listPrice.amount) : 0;
  return percent > 0 && el("span.badge.sale", {}, `${percent}% off`);
}

/** @param {{price: Money, listPrice?: Money}} item */
function priceTag({ price, listPrice }) {
  const was = listPrice && listPrice.amount > price.amount && listPrice;
  return el("span.price", {},
    el(was ? "strong.reduced" : "strong", {}, format(price)),
    was && el("s.muted", {}, el("span.unseen", {}, "was "), format(was)));
}

/**
 * Returns a group of radio buttons that look like chips.
 * @param {string} name
 * @param {{label: string, available: boolean}[]} values
 * @param {string | undefined} chosen
 * @param {(label: string, index: number) => void} choose
 */
function chips(name, values, chosen, choose) {
  return el("fieldset", {},
    el("legend", {}, name),
    values.map(({ label, available }, i) =>
      el(available ? "label.chip" : "label.chip.gone", {},
        el("input.unseen", { type: "radio", name, checked: label === chosen, onchange: () => choose(label, i), "data-key": `${name}=${label}` }),
        label,
        !available && el("span.unseen", {}, ", unavailable"))));
}

/**
 * @param {string} classes
 * @param {string} key tells the button from others, so that it keeps the focus when the screen is drawn again
 * @param {() => void} onclick
 * @param {(Child | Child[])[]} children
 */
const button = (classes, key, onclick, ...children) => el("button" + classes, { type: "button", onclick, "data-key": key }, ...children);
