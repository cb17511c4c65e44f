// Making elements. Users' and models' text enters a page here, as text nodes only.
"use strict";

// Control characters, and the marks that reorder a line, are spelt out.
function visible(text) {
  return text.replace(/[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, (character) => {
    const code = character.charCodeAt(0).toString(16);
    return code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, "0")}`;
  });
}

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const child of children.flat(Infinity)) node.append(typeof child === "string" ? visible(child) : child);
  return node;
}

// The keyboard can scroll only what it can focus.
function scrollable(node, label) {
  return Object.assign(node, { tabIndex: 0, role: "group", ariaLabel: label });
}

// A text's `characters` from `start` to `end`, cut at both ends of every span.
// Spans count code points, as Python does.
function pieces(characters, spans, [start, end] = [0, characters.length]) {
  const inside = spans.flat().filter((cut) => cut > start && cut < end);
  const cuts = [...new Set([start, ...inside, end])].sort((a, b) => a - b);
  return cuts.slice(1).map((cut, n) => ({ span: [cuts[n], cut], text: characters.slice(cuts[n], cut).join("") }));
}

function overlap(one, other) {
  return Math.max(one[0], other[0]) < Math.min(one[1], other[1]);
}

function shortened(text, most) {
  return text.length > most ? `${[...text].slice(0, most).join("")}…` : text;
}

function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}
