// What became of a claim or an output, in signs and words.
"use strict";

const { threshold: THRESHOLD, faults: FAULTS } = JSON.parse(document.getElementById("examples").dataset.rules);
const SIGNS = { low: "✗", middle: "?", high: "✓", none: "–" };
const WORDS = { low: "unsupported", middle: "doubtful", high: "supported" };

function level(support) {
  return support < THRESHOLD ? "low" : support < (1 + THRESHOLD) / 2 ? "middle" : "high";
}

// Out of 100, as on the boards. Rounding must not take it across a limit, or it would contradict its sign.
function percent(support) {
  const nearest = Math.round(100 * support);
  return `${level(nearest / 100) === level(support) ? nearest : nearest - 1}%`;
}

function isUnsupported(claim) {
  return claim.support < THRESHOLD;
}

// That of its weakest claim, since a mean would let true claims hide a false one. Null if it has none.
function lowestSupport(output) {
  if (output.noClaim || !output.text.trim()) return null;
  return output.claims.length ? Math.min(...output.claims.map((claim) => claim.support)) : output.support;
}

function outcomeOf(output) {
  if (output.fault) return { kind: "low", word: output.fault };
  if (output.support === null) return { kind: "none", word: "not judged" };
  if (!output.text.trim()) return { kind: "low", word: "empty" };
  if (output.noClaim) return { kind: "none", word: "no claim" };
  const kind = lowestSupport(output) < THRESHOLD ? "low" : "high";
  return { kind, word: WORDS[kind] };
}

// For ordering. An output that fails for another reason stands between the unsupported and the supported.
function meritOf(output) {
  if (output.support === null) return output.fault ? THRESHOLD : null;
  return Math.min(lowestSupport(output) ?? THRESHOLD, output.fault ? THRESHOLD : 1);
}

function badge({ kind, word }) {
  return element("span", `badge ${kind}`, `${SIGNS[kind]} `, element("span", "text", word));
}

function reasonOf(output) {
  const { word } = outcomeOf(output);
  const [weak, all] = [output.claims.filter(isUnsupported).length, output.claims.length];
  const other = word !== WORDS.low && Object.hasOwn(FAULTS, word) ? FAULTS[word] : "";
  if (lowestSupport(output) === null) return other;
  const ofClaims = !all ? `The judge read it whole, and gave it a support of ${percent(output.support)}.`
    : all === 1 ? `The source ${weak ? "does not support" : "supports"} its one claim.`
    : weak ? `The source does not support ${weak} of its ${all} claims.`
    : `The source supports ${all === 2 ? "both" : `all ${all}`} of its claims.`;
  return `${other} ${ofClaims}`.trim();
}
