// Loading a board's sources and its runs' outputs from the scripts under text/.
"use strict";

const received = new Map();
const loading = new Map();

// Each file under text/ calls this.
function receive(name, value) {
  received.set(name, value);
}

function load(name) {
  if (!loading.has(name)) {
    loading.set(name, new Promise((resolve, reject) => {
      document.head.append(Object.assign(document.createElement("script"), {
        src: `text/${name}.js`,
        onload: () => resolve(received.get(name)),
        onerror: () => reject(new Error(`The file text/${name}.js is missing. Copy the whole report's folder.`)),
      }));
    }));
  }
  return loading.get(name);
}

// `run` is one of the `board`'s. Each row's worst output comes first.
async function withRows(run, board) {
  const rows = await load(`run-${run.id}`);
  run.rows ??= rows.map((row) => {
    const outputs = [...row.outputs].sort((a, b) => (meritOf(a) ?? 2) - (meritOf(b) ?? 2));
    const supports = outputs.map((output) => output.support).filter((support) => support !== null);
    const mean = supports.length ? supports.reduce((sum, support) => sum + support) / supports.length : null;
    const given = row.given ?? board.examples[row.example];
    return { ...row, outputs, given, mean, merit: meritOf(outputs[0]), outcomes: outputs.map(outcomeOf) };
  });
  run.byExample ??= new Map(run.rows.map((row) => [row.example, row]));
  return run;
}

// What a search reads, by its title.
function textsOf({ id, group, given, outputs }) {
  return [
    ...outputs.map((output) => ["Output", output.text]),
    ["Question", given.question ?? ""],
    ["Source", given.source],
    ...given.references.map((text) => ["Reference", text]),
    ["", [id, group ?? "", ...outputs.map((output) => output.fault ?? "")].join("\n")],
  ];
}

function foldedTextOf(row) {
  return (row.folded ??= folded(textsOf(row).map(([, text]) => text).join("\n")));
}
