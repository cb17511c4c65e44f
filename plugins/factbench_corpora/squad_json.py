"""Pairs from SQuAD's own JSON, as near to Du et al.'s as NLTK's tokenisers come to Stanford's."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from factbench import FactbenchError
from factbench_corpora.pairs import Pair, read_text

_ABBREVIATIONS = "approx c ca capt co col dr e.g etc fig gen gov i.e inc jr lt mr mrs ms mt no prof rev sr st"
_PLAIN_MARKS = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "–": "--", "—": "--"})


def holds_articles(path: Path) -> bool:
    return path.suffix.lower() == ".json" and bool(re.search(r'"paragraphs"\s*:\s*\[', read_text(path)))


def read_articles(path: Path) -> list[Any]:
    try:
        whole = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise FactbenchError(f"{path} is not JSON ({error}). Copy it again.") from error
    articles = whole.get("data") if isinstance(whole, dict) else whole
    if not isinstance(articles, list):
        raise FactbenchError(f'{path} is not in SQuAD\'s format: it has no list of articles under "data".')
    return articles


def questions_in(articles: Sequence[Any], path: Path) -> Iterator[Pair]:
    """Each question, with the sentence or sentences that hold its first answer."""
    where = str(path)
    try:
        for article in articles:
            where = f"{path}, article {article.get('title')!r}"
            for paragraph in article["paragraphs"]:
                context = _plainly_spaced(paragraph["context"])
                spans = list(_sentence_splitter().span_tokenize(context))
                for item in paragraph["qas"]:
                    place = f"{where}, question {item.get('id')!r}"
                    start, end = _answer_span(item, context, place)
                    sentences = [context[left:right] for left, right in spans if left < end and start < right]
                    question = _plainly_spaced(item["question"])
                    yield Pair(place, " ".join(map(_tokenised, sentences)), _tokenised(question))
    except (KeyError, TypeError, AttributeError, ValueError, OverflowError) as error:
        why = f"it lacks the key {error}" if isinstance(error, KeyError) else "a value is of the wrong type"
        raise FactbenchError(f"{where} is not in SQuAD 1.1's format: {why}. Copy it again.") from error


def _answer_span(item: Any, context: str, where: str) -> tuple[int, int]:
    if not item["answers"]:
        raise FactbenchError(f"{where} has no answer. Use SQuAD 1.1, in which every question has one.")
    text, start = item["answers"][0]["text"], int(item["answers"][0]["answer_start"])
    if start < 0 or not context.startswith(_plainly_spaced(text), start):
        raise FactbenchError(f"{where}: its answer does not stand at {start}. Copy the file again.")
    return start, start + len(text)


def _plainly_spaced(text: str) -> str:
    """NLTK knows no other space. The length stays, so offsets hold."""
    return re.sub(r"\s", " ", text)


@cache
def _sentence_splitter() -> Any:
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

    # NLTK's trained English model would be a download of its own.
    parameters = PunktParameters()
    parameters.abbrev_types = {*_ABBREVIATIONS.split(), "u.k", "u.s", "v", "vs"}
    return PunktSentenceTokenizer(parameters)


def _tokenised(sentence: str) -> str:
    from nltk.tokenize import NLTKWordTokenizer

    words = NLTKWordTokenizer().tokenize(sentence.translate(_PLAIN_MARKS), convert_parentheses=True)
    return " ".join(words).lower()
