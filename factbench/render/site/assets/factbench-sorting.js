// A heading's button sorts its table: best first, and then the other way. Empty cells stay last.
"use strict";

for (const table of document.querySelectorAll("table.sortable")) {
  const headings = [...table.querySelectorAll("th[data-column]")];
  const [body] = table.tBodies;
  const asWritten = [...body.rows];

  // In the address, a column's name comes after "up:" or "down:".
  const keyOf = (heading, direction) => `${direction === "ascending" ? "up" : "down"}:${heading.dataset.column}`;

  const show = () => {
    const asked = address.get(table.id);
    for (const heading of headings) {
      heading.ariaSort = ["ascending", "descending"].find((way) => keyOf(heading, way) === asked) ?? null;
    }
    const heading = headings.find((one) => one.ariaSort);
    const sign = heading?.ariaSort === "ascending" ? 1 : -1;
    const compare = (...rows) => {
      const [one, other] = rows.map((row) => row.cells[heading.cellIndex]);
      const [a, b] = [one.dataset.value, other.dataset.value];
      if (a === undefined) return sign * one.textContent.localeCompare(other.textContent, "en", { numeric: true });
      return a === "" || b === "" ? (a === "") - (b === "") : sign * (a - b);
    };
    const rows = heading ? [...asWritten].sort(compare) : asWritten;
    if (rows.some((row, place) => row !== body.rows[place])) body.append(...rows);
  };

  for (const heading of headings) {
    heading.querySelector(".sort").addEventListener("click", () => {
      const flipped = { ascending: "descending", descending: "ascending" };
      address.set({ [table.id]: keyOf(heading, flipped[heading.ariaSort] ?? heading.dataset.first ?? "ascending") });
      show();
    });
  }
  address.follow(show);
}
