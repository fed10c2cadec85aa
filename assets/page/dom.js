// Makes elements. Strings become text nodes, so nothing that a user wrote is ever markup.
"use strict";

/**
 * @template {Element} T
 * @param {T} element
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes))
    element.setAttribute(name, String(value));
  for (const child of children)
    if (child) element.append(child);
  return element;
}

/** @param {string} tag @param {string} classes @param {Child[]} children */
function el(tag, classes, ...children) {
  return fill(document.createElement(tag), classes ? {class: classes} : {}, children);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Without a target it is drawn dimmed.
 * @param {string | null} target @param {string} classes @param {Child[]} children */
function link(target, classes, ...children) {
  return fill(el("a", classes), target === null ? {} : {href: target}, children);
}

/** @param {string} classes @param {() => void} action @param {Child[]} children */
function button(classes, action, ...children) {
  const made = el("button", classes, ...children);
  made.addEventListener("click", action);
  return made;
}

/** @template {Element} T @param {string} text @param {T} element */
function titled(text, element) {
  return fill(element, {title: text}, []);
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {Element} element @param {Child[]} children */
function replace(element, ...children) {
  element.replaceChildren();
  fill(element, {}, children);
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

async function unpackData() {
  const packed = atob((byId("data").textContent || "").trim());
  const bytes = Uint8Array.from(packed, (letter) => letter.charCodeAt(0));
  const stream = new Response(bytes).body || new ReadableStream();
  return new Response(stream.pipeThrough(new DecompressionStream("deflate"))).json();
}
