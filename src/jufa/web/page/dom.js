// Every node on the page is made here. Strings only ever become text nodes, never markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(node.style, value);
    else if ((value ?? false) !== false) node.setAttribute(name, value === true ? "" : value);
  }
  return replace(node, children);
}

/** Lists are flattened, and false, null and undefined are left out. */
export function replace(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** The names whose flags are true. */
export function classes(flags) {
  return Object.keys(flags).filter((name) => flags[name]).join(" ");
}

export function button(label, onclick, attributes = {}) {
  return h("button", { type: "button", onclick, ...attributes }, label);
}

export function field(label, control) {
  return h("label", { class: "field" }, h("span", {}, label), control);
}

export function select(name, options) {
  return h("select", { name }, options.map(([value, label]) => h("option", { value }, label)));
}

/** A form whose handler gets its fields. Its buttons are off until the handler ends. */
export function form(attributes, handle, ...children) {
  async function onsubmit(event) {
    event.preventDefault();
    const submit = node.querySelector("button:not([type])");
    submit.disabled = true;
    try {
      await handle(Object.fromEntries(new FormData(node)));
    } finally {
      submit.disabled = false;
    }
  }
  const node = h("form", { ...attributes, onsubmit }, children);
  return node;
}

/** The columns from `numbersFrom` on are set flush right. */
export function table(header, rows, numbersFrom = Infinity) {
  const line = (tag, cells) =>
    h("tr", {}, cells.map((cell, i) => h(tag, { class: i >= numbersFrom && "number" }, cell)));
  return h("table", {},
    h("thead", {}, line("th", header)),
    h("tbody", {}, rows.map((row) => line("td", row))));
}

export function card(title, ...children) {
  return h("section", { class: "card" }, h("h2", {}, title), children);
}

export function download(blob, name) {
  const address = URL.createObjectURL(blob);
  h("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}
