"""Answers to a question for which nothing was retrieved. No critic is needed to judge them."""

from factbench.plugin.values import Claim, Input, Verdict


def is_sourceless(item: Input) -> bool:
    return bool(item.question) and not (item.source or item.records)


def sourceless_verdict(item: Input, text: str, tells_contradictions: bool) -> Verdict:
    """Nothing supports a claim, and nothing contradicts it."""
    from factbench.prose import statements  # here, as its patterns are slow to compile

    if claims := tuple(Claim(statement.span, 0.0) for statement in statements(text, item.question)):
        return Verdict(0.0, claims, 0.0 if tells_contradictions else None)
    return Verdict(1.0, makes_claim=False)
