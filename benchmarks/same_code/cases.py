"""The probe's runs. Each is small, and together they reach the switches that published runs use."""

from typing import Any, NamedTuple


class Case(NamedTuple):
    #: The system, critic or metric under test. The run's other parts come from `fixtures`.
    plugin: str
    options: dict[str, Any]
    data: str = "sentences"
    samples: int = 2


def variants(plugins: str, common: dict[str, Any], *changes: dict[str, Any], **how: Any) -> list[Case]:
    return [Case(name, common | change, **how) for name in plugins.split() for change in changes or [{}]]


def cases(models: str, server: str) -> list[Case]:
    """`models` is the folder of the tiny models, and `server` the stub's address."""
    return [*_ced(), *_cvae(models), *_tables(), *_language_models(models, server), *_scorers(models)]


_SMALL = {"embedding": 16, "hidden": 16, "length": 10, "batch": 8, "steps": 12, "learning_rate": 0.03}


def _ced() -> list[Case]:
    variational = {"attention": "variational"}
    return [
        *variants("ced ced_e ced_d ced_control ded ved wed_d wae_s", _SMALL),
        *variants("ced", _SMALL, {"copy": False, "rate_decay": 0.75, "no_repeat": 0, "vocabulary": 30}),
        *variants("ded", _SMALL, {"attention": None}, samples=1),
        *variants(
            "ved",
            _SMALL,
            {"two_stage": True, "decoding": "map"},
            variational,
            variational | {"attention_prior": "mean"},
            variational | {"decoding": "map"},
            {"attention": None, "rising_word_dropout": True},
        ),
    ]


def _cvae(models: str) -> list[Case]:
    # The small vocabulary leaves some words unknown.
    tuned = _SMALL | {"tuning_steps": 4, "tuning_rate": 0.01, "vocabulary": 60}
    criticised = tuned | {"discriminator_steps": 4, "discriminator_hidden": 4, "discriminator_mlp": 8}
    paper = {"cell": "gru", "bidirectional": False, "copy": False}
    return [
        *variants("as2s", tuned, {}, paper | {"attention": "additive"}),
        *variants("cvae mtl_cvae", tuned),
        *variants("cvae_ge cvae_gr far_ass", criticised),
        *variants("mtl_eraml", criticised | {"head_steps": 3}),
        *variants(
            "fa_cvae",
            criticised,
            {},
            paper | {"attention": None, "latent_every_step": False, "targets": "all"},
            {"word_match": False, "relative_violation": False},
            {"reward": f"{models}/judge"},
            {"backbone": f"{models}/t5", "steps": 4},
        ),
    ]


def _tables() -> list[Case]:
    small = {"size": 16, "hidden": 16, "fewest_steps": 60, "epochs": 0, "length": 70, "batch": 2}
    small |= {"learning_rate": 0.05, "players": 2}
    tuned = small | {"rl_steps": 3, "rl_rate": 0.01}
    paper = {"layers": 2, "attention": "additive", "window": 10, "beams": 2, "optimizer": "sgd"}
    return [
        *variants("template", {}, data="games"),
        *variants("wiseman", small, {}, paper | {"players": None, "ranks": False}, data="games"),
        *variants("seq2seq_copy", small, data="games", samples=1),
        *variants(
            "verify_rl",
            tuned,
            {},
            {"tracking": True},
            {"reward": "fidelity", "extractor": "linear"},
            {"reward": "content"},
            data="games",
            samples=1,
        ),
        *variants("relations", {}, {}, {"protocol": "wiseman"}, data="games"),
        *variants("rg_precision rg_count cs_precision cs_recall cs_f1 co", {}, data="games"),
    ]


def _language_models(models: str, server: str) -> list[Case]:
    served = {"model": "stub", "base_url": server}
    local = [{"model": f"{models}/{name}"} for name in ("gpt2", "llama", "t5")]
    tasks = ("concepts-to-text", "question-generation", "dialogue", "other")
    return [
        *variants("hf", {"max_tokens": 8}, *local, samples=1),
        *variants("hf", {"max_tokens": 8, "top_p": 0.9, "top_k": 50}, *local),
        *variants("hf", local[1], {"max_tokens": 8, "context_tokens": 250}, data="games"),
        *variants("openai", served, {}, {"prompt": "Say: {source}", "system_prompt": "Be brief."}),
        *(Case("openai", served, data, samples=1) for data in ("games", *tasks)),
        *variants("chatprotect", served, {}, {"analyser": "fixed"}),
        *variants("chatprotect", local[2], {"analyser": "fixed", "max_tokens": 8}, samples=1),
        *variants("llm", served),
    ]


def _scorers(models: str) -> list[Case]:
    return [
        *variants("copy gold", {}, samples=3),
        *variants("nli", {"model": f"{models}/judge"}),
        *variants("nli", {"model": f"{models}/judge"}, data="documents", samples=3),
        *variants("minicheck factcg", {"model": f"{models}/checker"}, data="documents"),
        *variants("grounded", {"bfloat16": False}),
        *variants("grounded", {"bfloat16": False}, data="documents"),
        *variants("factual factual_lift contradiction", {}),
        *variants("factual factual_lift contradiction", {}, samples=4),
        *variants("faithful hallucination_rate answer_rate coverage", {}, samples=4),
        *variants("faithful coverage", {}, data="documents"),
        *variants("faithful coverage", {}, data="games"),
        *variants("ppl", {"model": f"{models}/llama"}),
        *variants("ppl", {"model": f"{models}/gpt2"}, data="games"),
        *variants("copy_rate length self_bleu2 bleu_ha2 distinct1 distinct2", {}, samples=3),
        *variants("bleu bleu1 bleu2 bleu3", {}, {}, {"tokenize": "none", "lowercase": True}),
        *variants("chrf", {}, {}, {"word_order": 2}),
        *variants("rouge1 rouge2 rougeL", {}, {}, {"variant": "recall", "stem": True}),
    ]
