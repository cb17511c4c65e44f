"""What the demo says of its two halves. Every finding is computed from its own runs."""

from factbench.results.types import Comparison
from factbench.stats.significance import ALPHA

#: The method that the scenes are there to show, and its baseline.
METHOD, BASELINE = "fa_cvae", "cvae"
MEASURES = ("factual", "faithful")

SCENES_TITLE = "1. Train systems, and rank them"
SCENES = (
    "Each system reads a made-up scene, and writes sentences that should follow from it. "
    "A judge, which is a small model, checks each sentence against its scene.",
    f"{BASELINE} is a small network that learnt from both true and false sentences. {METHOD} is the same "
    "network, tuned against a second one that spots false sentences. Two rows are only for reference: "
    "copy repeats the scene, and gold gives the dataset's own true sentences.",
)
FINDINGS_TITLE = "Did the tuning help?"
MEASURES_EXPLAINED = (
    "factual is how sure the judge is that a sentence follows. It is the measure of FA-CVAE's paper. "
    "faithful is stricter: it also fails a true sentence that is copied or says too little."
)
ONE_SEED = "Each system was trained once, so this compares two trained models, not two methods."

LOG_TITLE = "2. Check a RAG log"
LOG = (
    "A RAG log holds questions, the passages retrieved for them, and a system's answers. "
    "In this made-up log, two bots answer a museum's visitors. "
    "A judge checks each claim of an answer against the passages."
)
FLAGGED = (
    "The judge gives each claim a support from 0 to 1, and flags it under {threshold}. "
    "This claim of {system} has the least:"
)
NOTHING_FLAGGED = "The judge flagged no claim."


def finding(comparison: Comparison, metric: str) -> str:
    """`comparison` has the baseline first. Higher is better by both measures."""
    score = comparison["scores"][metric]
    figures = f"{score['second']:.2f} against {score['first']:.2f}"
    if score["p"] >= ALPHA:
        return f"By {metric}, {METHOD} ties with {BASELINE}: {figures}. Any gap may be chance."
    standing = "ahead of" if score["delta"] > 0 else "behind"
    return f"By {metric}, {METHOD} is {standing} {BASELINE}: {figures}. Chance is an unlikely cause."
