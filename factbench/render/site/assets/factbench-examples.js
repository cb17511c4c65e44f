// The list of a run's examples. The controls change the address, and the list shows what the address says.
"use strict";

const PAGE = 50;
const [list, count, more, search, filter, order, beside] =
  ["examples", "count", "more", "search", "show", "order", "beside"].map((id) => document.getElementById(id));
let board, own, other, patterns, isKept;

function partner(row) {
  return other?.byExample.get(row.example);
}

function gap(row) {
  return row.mean === null || (partner(row)?.mean ?? null) === null ? -1 : Math.abs(row.mean - partner(row).mean);
}

// Examples that were not judged come last.
const ORDERS = {
  "": (a, b) => (a.merit ?? 2) - (b.merit ?? 2) || a.mean - b.mean,
  best: (a, b) => (b.merit ?? -1) - (a.merit ?? -1) || b.mean - a.mean,
  dataset: () => 0,
  gap: (a, b) => gap(b) - gap(a),
};

// The values of the control "Show" that keep a row.
function kindsOf(row) {
  const failed = row.outcomes.some(({ kind }) => kind === "low") ? ["failed"] : [];
  return new Set(["", ...failed, ...row.outcomes.map(({ word }) => `is:${word}`)]);
}

function isWanted(row) {
  const rows = [row, partner(row)].filter(Boolean);
  return kindsOf(row).has(filter.value)
    && patterns.every((pattern) => rows.some((one) => isFound(pattern, foldedTextOf(one))));
}

function preview(run, row) {
  const name = other ? element("span", "who", run.label) : [];
  if (!row) return element("span", "preview", element("span", "state"), element("span", "line aside", name, "It did not answer."));
  const [worst] = row.outputs;
  const failed = row.outcomes.filter(({ kind }) => kind === "low").length;
  const lowest = worst.support === null ? null : lowestSupport(worst);
  const figures = [
    ...(row.outputs[1] && failed ? [`${failed} of ${row.outputs.length} fail`] : []),
    ...(lowest === null ? [] : [`lowest support ${percent(lowest)}`]),
  ];
  const state = run.judge || worst.fault ? element("span", "state", badge(row.outcomes[0])) : [];
  const words = worst.text.trim() ? element("span", "text", shortened(worst.text, 400)) : "(empty)";
  return element("span", "preview", state, " ", element("span", "line", name, words), " ", element("small", "", figures.join(", ")));
}

// A match may lie in a text that the row does not show, or beyond the end of its line.
function whereFound(rows) {
  const texts = patterns.length ? rows.filter(Boolean).flatMap(textsOf) : [];
  const inView = folded([rows[0].given.question ?? "", ...rows.map((row) => row?.outputs[0].text ?? "")]
    .map((text) => text.slice(0, 40)).join("\n"));
  const hidden = patterns.filter((pattern) => !isFound(pattern, inView));
  for (const [title, text] of texts) {
    const words = title && fromFirstMatch(text, hidden);
    if (words) return element("span", "line found", `${title}: `, element("span", "text", words));
  }
  return [];
}

function rowView(row) {
  const { id, group, given } = row;
  const summary = element("summary", "",
    element("span", "line about", element("span", "id text", group ? `${id} · ${group}` : id), " ",
      element("span", "text", shortened(given.question ?? "", 400))),
    preview(own, row), other ? preview(other, partner(row)) : [], whereFound(other ? [row, partner(row)] : [row]));
  const details = Object.assign(element("details", "row", summary), { row });
  summary.addEventListener("click", (event) => {
    event.preventDefault();
    const top = summary.getBoundingClientRect().top;
    address.set({ example: details.open ? "" : id, claim: "", evidence: "" });
    // A row that was kept at the top goes back to its place.
    if (isKept) showList();
    else showOpenExample();
    const now = ([...list.children].find((one) => one.row === row) ?? list.firstChild)?.firstChild ?? search;
    now.focus({ preventScroll: true });
    // Closing an example above this one would move it from under the pointer.
    scrollBy(0, now.getBoundingClientRect().top - top);
    list.querySelector(":scope > [open]")?.scrollIntoView({ block: "nearest" });
  });
  markMatches(summary, patterns);
  return details;
}

function showOpenExample() {
  for (const details of list.children) {
    const { row } = details;
    details.querySelector(".example")?.remove();
    details.open = row.id === address.get("example");
    if (!details.open) continue;
    const sides = [[own, row], ...(other ? [[other, partner(row)]] : [])];
    const example = new Example(sides.map(([{ label }, one]) => ({ label, outputs: one?.outputs, given: one?.given })), patterns);
    details.append(example.view);
    example.show();
  }
}

function showList() {
  patterns = patternsOf(search.value);
  const wanted = own.rows.filter(isWanted).sort(ORDERS[order.value]);
  const shown = wanted.slice(0, Math.max(Number(address.get("rows")) || 0, PAGE));
  more.hidden = shown.length === wanted.length;
  more.dataset.rows = shown.length + PAGE;
  const id = address.get("example");
  const open = own.rows.find((row) => row.id === id);
  isKept = open && !shown.includes(open);
  count.textContent = [
    wanted.length < own.rows.length ? `${wanted.length.toLocaleString("en")} of` : "",
    `${counted(own.rows.length, "example")}.`,
    id && !open ? "This run has no example of the id in the address." : "",
    isKept ? `The open one is kept at the top${wanted.includes(open) ? "" : ", though it does not match"}.` : "",
    own.rows[0].outputs[1] && own.judge ? "Each has several outputs, and its line shows the worst." : "",
    other?.judge && own.judge && other.judge !== own.judge ? "The two runs have different judges, so their supports cannot be compared." : "",
  ].filter(Boolean).join(" ");
  list.replaceChildren(...[...(isKept ? [open] : []), ...shown].map(rowView));
  showOpenExample();
}

// A value that the control does not offer gives its first.
function choose(select, value) {
  select.selectedIndex = Math.max([...select.options].findIndex((one) => one.value === value && !one.disabled), 0);
}

async function show() {
  const asked = location.href;
  choose(beside, address.get("beside"));
  const chosen = board.runs.find((run) => String(run.id) === beside.value);
  const run = chosen && await withRows(chosen, board);
  if (location.href !== asked) return show(); // it changed while that run loaded
  other = run;
  order.querySelector("[value=gap]").disabled = !(own.judge && other?.judge === own.judge);
  choose(order, address.get("order"));
  choose(filter, address.get("show"));
  if (search.value !== address.get("search")) search.value = address.get("search");
  showList();
}

function fillControls() {
  const counts = new Map();
  for (const row of own.rows) for (const kind of kindsOf(row)) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  const option = (kind, words) => new Option(`${visible(words)} (${(counts.get(kind) ?? 0).toLocaleString("en")})`, kind);
  const words = [...counts.keys()].filter((kind) => kind.startsWith("is:")).sort((a, b) => counts.get(b) - counts.get(a));
  filter.replaceChildren(option("", "All"), option("failed", "Failed"), ...words.map((kind) => option(kind, kind.slice(3))));
  for (const run of board.runs.filter((one) => one !== own)) beside.add(new Option(visible(`${run.label}, run ${run.id}`), run.id));
}

function explain(error) {
  count.textContent = error.message;
}

async function change(changes, how) {
  address.set(changes, how);
  await show().catch(explain);
  // The controls stay in view while the list scrolls, so what they changed may be far above.
  const target = ("beside" in changes && list.querySelector(":scope > [open]")) || count;
  if (count.getBoundingClientRect().top < 0) target.scrollIntoView();
}

async function start() {
  count.textContent = "Loading…";
  board = await load(list.dataset.board);
  own = await withRows(board.runs.find((run) => String(run.id) === list.dataset.run), board);
  fillControls();
  // Typing one search is one step.
  search.addEventListener("input", () => change({ search: search.value, rows: "" }, { isStep: !address.get("search") || !search.value }));
  filter.addEventListener("change", () => change({ show: filter.value, rows: "" }));
  order.addEventListener("change", () => change({ order: order.value, rows: "" }));
  beside.addEventListener("change", () => {
    const isOfTheOther = address.get("claim").startsWith("2.");
    change({ beside: beside.value, ...(isOfTheOther && { claim: "", evidence: "" }) });
  });
  more.addEventListener("click", () => {
    const before = new Set([...list.children].map((details) => details.row));
    address.set({ rows: more.dataset.rows }, { isStep: false });
    showList();
    [...list.children].find((details) => !before.has(details.row))?.firstChild.focus();
  });
  addEventListener("popstate", () => show().catch(explain));
  await show();
  list.querySelector(":scope > [open]")?.scrollIntoView();
}

start().catch(explain);
