// Finding words and marking them, whatever their case, accents or typography.
"use strict";

const LOOK_ALIKES = [[/[‘’‚‛ʼ′`]/g, "'"], [/[“”„‟«»]/g, '"'], [/[\u2010-\u2015−]/g, "-"], [/ς/g, "σ"]];

function folded(text) {
  const bare = text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f\u00ad]/g, "");
  return LOOK_ALIKES.reduce((plain, [from, to]) => plain.replace(from, to), bare);
}

// A pattern for each word, and for each phrase in quotation marks.
function patternsOf(query) {
  const terms = [...folded(query).matchAll(/"([^"]*)"?|[^\s"]+/g)].map(([word, phrase]) => (phrase ?? word).trim());
  const literal = (term) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+");
  return terms.filter(Boolean).map((term) => new RegExp(literal(term), "g"));
}

function isFound(pattern, foldedText) {
  return foldedText.search(pattern) >= 0;
}

// The [start, end] of each match in the text as it is written, in order. Matches that overlap are joined.
function matchesIn(text, patterns) {
  const whole = folded(text);
  if (!patterns.some((pattern) => isFound(pattern, whole))) return [];
  // Folding changes lengths, so each folded character keeps the place that it came from.
  let plain = "";
  const origins = [];
  for (const { 0: letter, index } of text.matchAll(/.[\u0300-\u036f]*/gsu)) {
    plain += folded(letter);
    while (origins.length < plain.length) origins.push([index, index + letter.length]);
  }
  const found = patterns.flatMap((pattern) => [...plain.matchAll(pattern)])
    .map((match) => [origins[match.index][0], origins[match.index + match[0].length - 1][1]]);
  const joined = [];
  for (const span of found.sort((a, b) => a[0] - b[0])) {
    const last = joined.at(-1);
    if (last && span[0] <= last[1]) last[1] = Math.max(last[1], span[1]);
    else joined.push(span);
  }
  return joined;
}

// In each element of the class "text". A match may run across the claims and evidence that are marked there.
function markMatches(root, patterns) {
  for (const block of patterns.length ? root.querySelectorAll(".text") : []) {
    if (block.querySelector("mark.match")) continue;
    const spans = matchesIn(block.textContent, patterns).reverse();
    const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
    const nodes = [];
    while (walker.nextNode()) nodes.push(walker.currentNode);
    let offset = 0;
    for (const node of nodes) {
      const own = [offset, (offset += node.length)];
      for (const [start, end] of spans.filter((span) => overlap(span, own))) {
        const range = new Range();
        range.setStart(node, Math.max(start, own[0]) - own[0]);
        range.setEnd(node, Math.min(end, own[1]) - own[0]);
        range.surroundContents(element("mark", "match"));
      }
    }
  }
}

// The text from just before its first match. Empty if it has none.
function fromFirstMatch(text, patterns) {
  const [first] = matchesIn(text, patterns);
  if (!first) return "";
  const before = [...text.slice(0, first[0])];
  return (before.length > 24 ? "…" : "") + before.slice(-24).join("") + shortened(text.slice(first[0]), 300);
}
