// One open example: its question, its outputs with their claims, and each claim's evidence in the source.
"use strict";

const UNFOLDED_CLAIMS = 4;

class Example {
  // `sides` has a label, the outputs and what they were given, for each run that is shown.
  constructor(sides, patterns) {
    this.patterns = patterns;
    // By their name in the address.
    this.claims = new Map();
    const [{ given }] = sides;
    const differ = sides.some((side) => side.given && side.given.source !== given.source);
    this.sources = (differ ? sides : [sides[0]])
      .map((side) => new Source(side.given, differ ? `Source of ${side.label}` : "Source"));
    const titled = (title, texts) =>
      texts.length ? [element("h2", "", title), texts.map((text) => element("p", "text", text))] : [];
    this.view = element("div", sides[1] ? "example paired" : "example",
      given.question ? element("div", "question", titled("Question", [given.question])) : [],
      element("div", "sides", sides.map((side, n) => this.sideView(side, n, this.sources[differ ? n : 0])),
        element("div", "references", titled(given.references[1] ? "References" : "Reference", given.references))),
      element("div", differ ? "given two" : "given", this.sources.map((source) => source.view)));
  }

  sideView({ label, outputs }, number, source) {
    if (!outputs) return element("div", "side", element("h2", "", label), element("p", "aside", "It did not answer this question."));
    return element("div", "side", element("h2", "", `${outputs[1] ? "Outputs" : "Output"} of ${label}`),
      outputs.map((output, n) => this.outputView(output, `${number + 1}.${n + 1}`, source)));
  }

  outputView(output, name, source) {
    const characters = [...output.text];
    const own = output.claims.map((claim, n) => ({ name: `${name}.${n + 1}`, claim, output, source, spans: [] }));
    const length = ({ claim }) => claim.span[1] - claim.span[0];
    const parts = pieces(characters, output.claims.map((claim) => claim.span)).map((piece) => {
      // Relations overlap, from one name to each of its numbers. The shortest is the one about this piece.
      const [one] = own.filter(({ claim }) => overlap(claim.span, piece.span))
        .sort((a, b) => length(a) - length(b) || a.claim.support - b.claim.support);
      return one ? this.claimSpan(one, piece) : piece.text;
    });
    const cards = own.sort((a, b) => a.claim.support - b.claim.support).map((one) => {
      this.claims.set(one.name, one);
      // A text's only claim needs no quoting.
      const words = own.length > 1 || length(one) < output.text.trim().length ? characters.slice(...one.claim.span).join("") : "";
      return (one.card = this.card(one, words));
    });
    const rest = cards.splice(Math.max(UNFOLDED_CLAIMS, output.claims.filter(isUnsupported).length));
    const isJudged = output.support !== null || output.fault;
    return element("div", "output",
      isJudged ? element("p", "outcome", badge(outcomeOf(output)), " ", reasonOf(output)) : [],
      output.text.trim() ? element("p", "text written", parts) : element("p", "aside", "The output is empty."),
      cards, rest.length ? element("details", "", element("summary", "", `Show ${counted(rest.length, "more claim")} that the source supports`), rest) : []);
  }

  claimSpan(one, piece) {
    const kind = level(one.claim.support);
    const span = element("span", `claim ${kind}`, piece.text);
    if (piece.span[1] === one.claim.span[1]) span.dataset.sign = SIGNS[kind];
    Object.assign(span, { tabIndex: 0, role: "button", title: `${WORDS[kind]}, support ${percent(one.claim.support)}` });
    span.addEventListener("click", () => {
      this.pick(one, 0);
      one.card.scrollIntoView({ block: "nearest" });
    });
    span.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      span.click();
    });
    one.spans.push(span);
    return span;
  }

  card(one, words) {
    const { claim, source } = one;
    const kind = level(claim.support);
    const spans = source.evidenceOf(claim);
    const line = (title, piece, text) => {
      const button = element("button", "piece", title);
      button.addEventListener("click", () => {
        this.pick(one, piece);
        source.view.scrollIntoView({ block: "nearest" });
      });
      return element("p", "quote", button, " ", element("span", "text", text));
    };
    const quoted = spans.map((span, n) => {
      const { place, words } = source.quote(span);
      const title = !spans[1] ? "Evidence" : n ? "More evidence" : "Main evidence";
      return line(place ? `${title}, ${place}` : title, n, words);
    });
    const cell = claim.record ? line("The table has", 0, claim.record.join(" | ")) : element("p", "quote", "The table has no such cell.");
    const nowhere = claim.evidence.length ? "Checked against the whole source." : "The judge names no evidence.";
    const evidence = claim.relation ? [element("p", "quote", `It states ${claim.relation.join(" | ")}`), cell]
      : quoted.length ? quoted : claim.record ? cell : element("p", "quote", nowhere);
    const support = element("span", `support ${kind}`, `${SIGNS[kind]} support ${percent(claim.support)}`);
    return element("div", "card", element("p", "", support, " ", words ? element("span", "text", words) : []), evidence);
  }

  pick(one, piece) {
    address.set({ claim: one.name, evidence: piece ? piece + 1 : "" }, { isStep: false });
    this.show();
  }

  // The claim in the address, or else the weakest one.
  show() {
    const all = [...this.claims.values()];
    const picked = this.claims.get(address.get("claim")) ?? all[0];
    const pieceCount = picked?.source.evidenceOf(picked.claim).length || 1;
    const asked = Number.parseInt(address.get("evidence"), 10) - 1;
    const piece = asked >= 0 && asked < pieceCount ? asked : 0;
    for (const one of all) {
      for (const span of one.spans) span.ariaPressed = one === picked;
      one.card.classList.toggle("picked", one === picked);
      one.card.querySelectorAll("button").forEach((button, n) => (button.ariaPressed = one === picked && n === piece));
    }
    if (picked?.card.parentElement.matches("details")) picked.card.parentElement.open = true;
    for (const source of this.sources) {
      const shown = picked?.source === source ? picked : all.find((one) => one.source === source);
      source.mark(shown?.output.claims ?? [], shown?.claim, shown === picked ? piece : 0);
    }
    markMatches(this.view, this.patterns);
    for (const source of this.sources) {
      source.reveal();
      if (!address.get("claim")) source.reveal(".match");
    }
  }
}
