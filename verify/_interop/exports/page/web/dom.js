// Making elements. A text only ever becomes a text node, never markup.

export function make(tag, { attributes = {}, ...properties } = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function joined(parts) {
  return [parts.slice(0, -1).join(", "), ...parts.slice(-1)].filter(Boolean).join(" and ");
}

// The second click of a double click would land on whatever the first one brought up.
export function button(label, act, properties = {}) {
  return make("button", { ...properties, onclick: (event) => event.detail > 1 || act() }, label);
}
