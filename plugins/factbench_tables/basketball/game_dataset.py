"""What RotoWire and its synthetic stand-in share."""

from abc import ABC
from typing import ClassVar

import factbench


class GameDataset(factbench.Dataset, ABC):
    task = "data-to-text"
    default_judge = "relations"
    default_metrics = (
        "rg_precision",
        "rg_count",
        "cs_precision",
        "cs_recall",
        "cs_f1",
        "co",
        "bleu",
        "length",
    )
    # The summaries come tokenised, and published BLEU counts those tokens.
    default_options: ClassVar = {
        f"metric.{metric}.tokenize": "none" for metric in ("bleu", "bleu1", "bleu2", "bleu3")
    }
