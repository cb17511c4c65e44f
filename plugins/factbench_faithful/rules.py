"""What doing each task means, as far as the words tell. The limits were set on validation data.

Those data were MNLI's validation_mismatched and RAGTruth's dev sources. People's references and language
models' outputs were the texts that had to pass. The rules use three terms:

- A content word is any word but "the", "of" and the like.
- A quote is nearly all the source's wording. Over 85% of its word pairs are the source's, or over 80% of its
  words stand in runs of four that the source has. Keeping 95% of its words in the source's order makes a
  quote too. So does changing only function words, in a text of 12 content words or more.
- A frame is wording that a system puts around its outputs. It is removed first.

An output is `copied` if:

- restatement: over 75% of its word pairs are the source's. Or it only leaves words out, adds some to a quote,
  or changes function words.
- summary: it is a quote, or holds 80% of the source.
- answer: it quotes most of a source of over 120 words. Or it quotes over 40 words, and a quarter of them are
  beside the question; for steps, 45%. An answer to three or more questions is checked like a long quote.
- description: over 75% of its word pairs are the source's.

An output is `too thin` if:

- restatement: it has under 4 words, no content word of the source, or a bare list of them.
- summary: it has under 16 of the source's content words, or a coverage under 20. If one sentence was asked
  for, the limits are 5 and 10.
- answer: it has no content word, and is no yes or no. Or the question asks how, why or for an explanation,
  and it has under 10 of the source's content words. A quote then needs 25.
- description: it states under 6 values, not counting ids, links and timestamps.

Small sources need proportionally fewer words and values. If at most three sentences bear on a question,
stating one of them answers it.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from factbench import Input
from factbench.prose import stem
from factbench_faithful.content import stated
from factbench_faithful.questions import asks_for_much, asks_for_one_line, bearing_sentences, offers_answer
from factbench_faithful.tasks import Task
from factbench_faithful.wording import Wording, source_wording

Fault = Literal["no answer", "unsupported", "copied", "too thin", "garbled"]

_NEW_PHRASE = frozenset({"and", "but", "for", "if", "unless", "when", "which", "while", "because", "so"})
_YES_OR_NO = re.compile(
    r"\W*(?:yes|no|(?:it|that) (?:is|was|does|can)(?: not| true| so)?(?=\W*$))\b", re.IGNORECASE
)


@dataclass(frozen=True)
class Attempt:
    """An output that makes a claim."""

    item: Input
    task: Task
    #: The output, as it was written.
    text: str
    #: Its claims alone, without greetings and markup.
    claims: tuple[str, ...]
    #: Their words, without those of a frame.
    said: Wording
    #: Whether a claim was judged together with the question, as "Yes" or a bare name is.
    completes_question: bool
    #: Whether the system gave this very output to several questions.
    is_stock: bool

    @property
    def source(self) -> Wording:
        return source_wording(self.item.source)

    @cached_property
    def is_quoted(self) -> bool:
        own, source = self.said.without_padding, self.source.without_padding
        if own.share_of_pairs_in(source) > 0.85 or own.share_in_order_in(source) > 0.95:
            return True
        if own.share_in_runs_of(source) > 0.8:
            return True
        # Other articles or endings do not make a long quote one's own.
        own, source = own.stemmed, source.stemmed
        return len(own) >= 12 and (
            own.share_of_pairs_in(source) > 0.9 or own.share_in_order_in(source) > 0.95
        )

    @property
    def states_a_bearing_sentence(self) -> bool:
        bearing = bearing_sentences(self.item.question, self.item.source)
        return any(len(self.said.content & words) >= max(2, len(words) / 3) for words in bearing)

    @property
    def has_long_source(self) -> bool:
        """A shorter one may be a single passage, which an answer may quote whole."""
        return len(self.source) > 120


def _of_restatement(attempt: Attempt) -> Fault | None:
    own, source = attempt.said.without_padding, attempt.source.without_padding
    taken = [place for place, token in enumerate(own.tokens) if stem(token) in source.content]
    if len(own.content) < min(2, len(source.content)) or (source.content and not taken):
        return "too thin"
    # From the first of the source's words to the last. Whatever stands around that may be mere framing.
    core = Wording(own.tokens[taken[0] : taken[-1] + 1]) if taken else own
    if (
        own.share_of_pairs_in(source) > 0.75
        or max(own.share_in_order_in(source), source.share_in_order_in(own)) >= 0.9
        or own.stemmed.share_in_order_in(source.stemmed) == 1
        or (len(core) >= 4 and core.share_of_pairs_in(source) == 1)
        or _is_quote_with_asides(own, source)
    ):
        return "copied"
    # A few of the source's words in another order are no statement.
    is_bare = own.content <= source.content and len(own.content) < min(3, len(source.content))
    return "too thin" if len(own) < 4 or is_bare or _is_word_list(core, source) else None


def _is_quote_with_asides(text: Wording, source: Wording) -> bool:
    """Whether it only puts new words among some of the source's, and leaves none of those out."""
    known = set(source.tokens)
    shared = [stem for stem in text.stems if stem in source.content]
    is_unbroken = len(shared) >= 4 and " ".join(["", *shared, ""]) in " ".join(["", *source.stems, ""])
    return is_unbroken and Wording([t for t in text.tokens if t in known]).share_of_pairs_in(source) > 0.7


def _is_word_list(text: Wording, source: Wording) -> bool:
    listed = [token for token in text.tokens if token not in ("and", "or")]
    has_only_keywords = len(text) > 2 and all(stem(token) in source.content for token in listed)
    return has_only_keywords and text.stemmed.share_of_pairs_in(source.stemmed) < 0.5


def _of_summary(attempt: Attempt) -> Fault | None:
    said, source = attempt.said, attempt.source
    words, share = (5, 0.1) if asks_for_one_line(attempt.item.question) else (16, 0.2)
    if len(said.content & source.content) < min(words, 0.2 * len(source.content)):
        return "too thin"
    if attempt.is_quoted or source.share_of_pairs_in(said) > 0.8:
        return "copied"
    return "too thin" if stated(attempt.item, " ".join(attempt.claims)).share < share else None


def _of_answer(attempt: Attempt) -> Fault | None:
    said, source, question = attempt.said, attempt.source, attempt.item.question
    asked, is_quoted = Wording.of(question).content, attempt.is_quoted
    needs_words = source.is_english and not _YES_OR_NO.match(attempt.text)
    if needs_words and said.content and said.content <= asked and not offers_answer(question):
        return "no answer"
    # One word, such as "True" or "A", may well be the answer.
    if needs_words and not said.content and len(Wording.of(attempt.text)) > 1:
        return "too thin"
    if is_quoted and attempt.has_long_source and source.share_of_pairs_in(said) > 0.7:
        return "copied"
    if is_quoted and len(said) >= 8 and _stops_in_mid_sentence(attempt):
        return "garbled"
    if not asks_for_much(question):
        return None
    offered = source.content - asked
    most, share = (25, 0.3) if is_quoted else (10, 0.15)
    if len(said.content & offered) >= min(most, share * len(offered)):
        return None
    # Where the source has little on the question, stating one of those sentences is all that can be done.
    has_little = len(bearing_sentences(question, attempt.item.source)) <= 3
    return None if has_little and attempt.states_a_bearing_sentence else "too thin"


def _stops_in_mid_sentence(attempt: Attempt) -> bool:
    """Whether a quote of a sentence's opening breaks off. A phrase from within one may well be the answer."""
    last = attempt.claims[-1].rstrip(" .…")
    opening = r"(?:^|\n|[.!?:]\W{1,5})" + r"\s+".join(map(re.escape, last.split()))
    goes_on = re.search(opening + r",? +(\w+)", attempt.item.source)
    if not goes_on or attempt.text.rstrip().endswith("."):
        return False
    # A short answer may stop where its sentence goes on with "for" or "and".
    return len(attempt.claims) > 1 or goes_on[1] not in _NEW_PHRASE or not stem(last.split()[-1])


def _of_description(attempt: Attempt) -> Fault | None:
    if Wording.of(attempt.text).share_of_pairs_in(attempt.source) > 0.75:
        return "copied"
    found, total = stated(attempt.item, " ".join(attempt.claims))
    return "too thin" if found < min(6, 0.4 * total) else None


RULES: dict[Task, Callable[[Attempt], Fault | None]] = {
    "restatement": _of_restatement,
    "summary": _of_summary,
    "answer": _of_answer,
    "description": _of_description,
}
