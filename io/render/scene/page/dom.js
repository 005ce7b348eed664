// The scripts of this folder share one scope. None of them ever parses text as HTML.

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Appends a new element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 */
function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

/**
 * @param {Element} parent
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function addSvg(parent, tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  return parent.appendChild(element);
}

/** @param {string} name One of the colours that the style sheet defines. */
function colour(name) {
  return new THREE.Color(getComputedStyle(document.body).getPropertyValue(`--${name}`).trim());
}

/** @param {number} value */
function rounded(value) {
  const digits = Math.abs(value) < 1 ? 3 : Math.abs(value) < 100 ? 2 : 1;
  return `${Number(value.toFixed(digits))}`;
}

/** @param {number} value */
function metres(value) {
  return `${rounded(value)} m`;
}
