"""The plain meaning of the names that a report shows. Metrics and systems bring their own."""

from collections.abc import Iterator

from factbench.plugin.contract import Generator
from factbench.plugin.definitions import docstring_of
from factbench.plugin.options import DEFAULT_PRESET
from factbench.plugin.registry import installed
from factbench.results.types import BoardRow
from factbench.store import Run

INTERVAL = "The true score, on all examples of this kind, is likely to lie in it."

#: Why an output fails. A label that is not here is shown without a sentence.
FAULTS = {
    "unsupported": "It has a claim that its source does not support.",
    "copied": "It repeats the source where it should use its own words, or choose a part.",
    "garbled": "It is scrambled, repeats itself, or breaks off.",
    "too thin": "It says too little about its source.",
    "no answer": "It is empty, refuses, or is beside the question.",
}

#: By the whole name, or else by its part after the phase.
_CURVES = {
    "loss": "Loss on the training data",
    "validation_loss": "Loss on held-out data",
    "validation_bleu": "BLEU on held-out data",
    "nll": "Loss in predicting the training texts",
    "held_out_nll": "Loss in predicting held-out texts",
    "kl": "How far the latent code is from its prior",
    "attention_kl": "How far the attention is from its prior",
    "kl_weight": "Weight of kl in the loss",
    "pre-training/beta": "Weight of kl in the loss",
    "tuning/beta": "Weight of kl in the loss",
    "mmd": "Distance between the latent codes and their prior",
    "encoder_information": "Information that the two encoder layers share",
    "decoder_information": "Information that the code's mean and its sample share",
    "entailment_loss": "The classifier's loss in labelling entailment",
    "held_out_accuracy": "The classifier's accuracy on held-out pairs",
    "told_apart": "Share of real and generated texts that the discriminator tells apart",
    "unrealism": "How unlike a real text the discriminator finds the outputs",
    "violation": "The discriminator's doubt that the source entails the outputs",
    "raml_loss": "Loss on edited targets, weighted by their reward",
    "target_weight": "Weight of the unedited target among its edits",
    "policy_loss": "Loss that moves the model toward higher rewards",
    "reward": "Mean reward of the training texts",
    "greedy_reward": "Mean reward of the likeliest outputs",
    "reinforcement/precision": "Share of stated facts that the table confirms",
    "reinforcement/relations": "Facts stated in each output",
}


def curve_meaning(name: str) -> str:
    """Empty if it is unknown."""
    return _CURVES.get(name) or _CURVES.get(name.rpartition("/")[2], "")


def system_meaning(run: Run) -> str:
    """Empty for outputs that were only scored, whose name may be a plugin's by chance."""
    offers = installed().offers(Generator) if "system" in run.provenance else []
    texts = (docstring_of(offer.plugin) for offer in offers if offer.plugin.name == run.system)
    return " ".join(next(texts, "").partition("\n\n")[0].split())


def trait_meanings(row: BoardRow) -> Iterator[tuple[str, str]]:
    """Of what may stand in brackets after a system's name."""
    if (preset := row["preset"]) and preset != DEFAULT_PRESET:
        yield f"({preset})", f"A preset, which is a named set of options. The default is {DEFAULT_PRESET}."
    if row["options"]:
        yield "(name=value)", "An option that was changed from its default."
    if row["rerank"]:
        yield "(best of N by …)", "The system wrote N candidates for each output, and that judge chose one."
    if row["runs"][1:]:
        yield "(N seeds)", "The mean of N runs that differ only in their random numbers."
    if row["other_code"]:
        yield "(other code)", "The system's code has changed since this row was run."
    if row["self_judged"]:
        yield "(self-judged)", "Its judge also guided it, so that judge does not rank it."
