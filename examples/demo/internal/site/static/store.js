// Updates parts of the page in place. The pages also work without this.

let latest = 0;

// load fetches a page. It returns nothing if a later load has overtaken it.
async function load(address) {
  const mine = ++latest;
  const response = await fetch(address);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (mine === latest) return { page, response };
}

const edited = (field) => (field.options ? !field.selectedOptions[0]?.defaultSelected : field.value !== field.defaultValue);

// When a tool has changed the cart, redraw what shows it, and keep what the shopper has typed.
document.addEventListener("storetools:cart", async () => {
  const fresh = await load(location.href);
  if (!fresh) return;
  if (fresh.response.redirected) return location.replace(fresh.response.url); // as from the checkout of an emptied cart

  const typed = [...document.querySelectorAll(".fields [name]")].filter(edited);
  const focused = document.activeElement.closest(".fields [name]");
  fresh.page.querySelector("[autofocus]")?.removeAttribute("autofocus");
  for (const part of document.querySelectorAll("[data-cart]")) {
    part.replaceChildren(...(fresh.page.getElementById(part.id)?.childNodes ?? []));
  }
  const successor = (field) => document.querySelector(`.fields [name=${field.name}]`);
  for (const field of typed) {
    if (successor(field)) successor(field).value = field.value;
  }
  if (focused) successor(focused)?.focus({ preventScroll: true });
});

// Picking a size or a color redraws the product, so the page stays where it is.
document.addEventListener("click", async (event) => {
  const link = event.target.closest("#options a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  const fresh = await load(link.href).catch(() => location.assign(link.href));
  if (!fresh) return;
  const product = fresh.page.querySelector(".product");
  if (!product) return location.assign(link.href);

  const [old, { scrollX, scrollY }] = [document.querySelector(".product"), window];
  const position = [...old.querySelectorAll("#options a")].indexOf(link);
  product.querySelector("[name=quantity]").value = old.querySelector("[name=quantity]").value;
  old.replaceWith(product);
  product.querySelectorAll("#options a")[position]?.focus({ preventScroll: true });
  scrollTo(scrollX, scrollY);
  history.replaceState(null, "", link.pathname + link.search);
});
