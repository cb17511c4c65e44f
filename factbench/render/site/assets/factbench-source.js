// A source as a text, passages, an object or tables, with a claim's evidence marked in it.
"use strict";

class Source {
  constructor(example, title) {
    this.example = example;
    this.characters = [...example.source];
    this.box = scrollable(element("div", "source"), title);
    this.view = element("div", "", element("h2", "", title), this.box);
  }

  // The main piece is first. To mark all of a source would point at nothing.
  evidenceOf(claim) {
    return claim.evidence.filter(([start, end]) => start > 0 || end < this.characters.length);
  }

  // Where a piece of evidence is, and its words.
  quote(span) {
    const parts = (this.example.passages ?? this.example.fields ?? []).filter((part) => overlap(part.span, span));
    const place = parts.slice(0, 3).map((part) => part.name).join(", ") + (parts.length > 3 ? " and more" : "");
    const [only] = this.example.fields && parts.length === 1 ? parts : [];
    const within = only?.at && overlap(only.at, span) && [Math.max(span[0], only.at[0]), Math.min(span[1], only.at[1])];
    const words = only?.text ?? this.characters.slice(...(within || only?.at || span)).join("");
    return { place, words: shortened(words, 320) };
  }

  // Tables mark the cells of all `claims`. A text marks only the evidence of the `picked` one.
  mark(claims, picked, piece) {
    const { tables, passages, fields } = this.example;
    const spans = picked ? this.evidenceOf(picked) : [];
    const marked = (part) => this.markedPart(part, spans, spans[piece]);
    const named = (part) => element("div", "", element("dt", fields ? "text" : "", part.name), element("dd", "text", marked(part)));
    this.box.replaceChildren(
      tables && !spans.length ? element("div", "", tables.map((table) => markedTable(table, claims, picked)))
      : passages || fields ? element("dl", fields ? "fields" : "passages", (passages ?? fields).map(named))
      : element("p", "text", marked({ span: [0, this.characters.length] })));
  }

  // A field's `span` includes its key. Its value is `at` a span of the source, or else is given as `text`.
  markedPart({ span, at = span, text }, spans, current) {
    const marked = (words, where) => {
      const own = spans.filter((one) => overlap(one, where));
      return own.length ? element("mark", own.includes(current) ? "evidence current" : "evidence", words) : words;
    };
    if (text === undefined && (at === span || spans.some((one) => overlap(one, at)))) {
      return pieces(this.characters, spans, at).map((piece) => marked(piece.text, piece.span));
    }
    return marked(text ?? this.characters.slice(...at).join(""), span);
  }

  // Unlike scrollIntoView, this leaves the page where it is.
  reveal(selector = ".current") {
    const found = this.box.querySelector(selector);
    if (!found) return;
    const [at, box] = [found.getBoundingClientRect(), this.box.getBoundingClientRect()];
    this.box.scrollBy(at.left - box.left - box.width * 0.6, at.top - box.top - Math.max(box.height - at.height, 0) / 3);
  }
}

function markedTable([header, ...rows], claims, picked) {
  const cell = (entity, value, column) => {
    const own = claims.filter(({ record }) => record?.[0] === entity && record[1] === header[column]);
    if (!own.length) return element("td", "text", value);
    const isPicked = own.includes(picked);
    const kind = level(isPicked ? picked.support : Math.min(...own.map((claim) => claim.support)));
    return element("td", "text", element("mark", isPicked ? `${kind} current` : kind, `${value}\u00a0${SIGNS[kind]}`));
  };
  const line = ([entity, ...values]) =>
    element("tr", "", element("th", "name text", entity), values.map((value, n) => cell(entity, value, n + 1)));
  const top = element("tr", "", header.map((name, n) => element("th", n ? "text" : "name", name)));
  return element("table", "records", element("thead", "", top), element("tbody", "", rows.map(line)));
}
