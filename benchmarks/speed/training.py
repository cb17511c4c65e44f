"""Pre-training `cvae` against the same network in a plain loop."""

import random
from statistics import fmean
from typing import Any

from benchmarks.speed.harness import Result, Side, apart
from benchmarks.speed.peak import operations_of, share_of_peak

STEPS, COUNTED_STEPS = 200, 20
MOST_NLL_GAP = 0.05


def training() -> Result:
    ours, peer = apart(_ours), apart(_plain_loop)
    pairs, nll = ours.answer
    share = share_of_peak(apart(_operations).answer, ours.seconds)
    remark = f"{pairs / ours.seconds:.0f} pairs a second; NLL {nll:.1f} against {peer.answer:.1f}; {share}"
    return Result(
        f"Training `cvae`, {pairs:,} pairs", ours, peer, 2.5, nll < peer.answer * (1 + MOST_NLL_GAP), remark
    )


def _trainer() -> Any:
    import torch

    from benchmarks.speed.materials import context_for
    from factbench.nn import Vocabulary
    from factbench_cvae.fa_cvae import Cvae
    from factbench_cvae.shared.corpus import Corpus, generator_texts
    from factbench_cvae.shared.trainer import Trainer

    system = Cvae(steps=STEPS)
    context = context_for(system)
    vocabulary = Vocabulary.build(*generator_texts(system, context.train), system.vocabulary)
    torch.manual_seed(0)
    network = system.build_network(len(vocabulary)).to(context.device)
    corpora = [Corpus(system, vocabulary, examples) for examples in (context.train, context.validation)]
    assert all(corpus.targets for corpus in corpora)  # encoding is not timed, on either side
    return Trainer(system, network, system.nll_bound, *corpora, context)


def _held_out_nll(trainer: Any) -> float:
    import torch

    trainer.network.eval()
    with torch.no_grad():
        return trainer.held_out_likelihood()["held_out_nll"]


def _ours(side: Side) -> tuple[int, float]:
    """With its curves and checkpoints, but like the peer without checks on held-out data."""
    from dataclasses import replace

    trainer = _trainer()
    blind = replace(trainer, held_out=replace(trainer.held_out, examples=[]))
    with side.timed():
        trainer.options.pretrain(blind)
    return STEPS * trainer.options.batch, _held_out_nll(trainer)


def _plain_loop(side: Side) -> float:
    import torch

    from factbench.nn import Batch, warm_then_cool
    from factbench_cvae.fa_cvae import cvae_loss

    trainer = _trainer()
    system, network = trainer.options, trainer.network
    optimizer = torch.optim.Adam(network.parameters())
    rate = warm_then_cool(system.learning_rate, STEPS, floor=0.15)
    with side.timed():
        pairs = random.Random(0).sample(trainer.corpus.targets, STEPS * system.batch)
        for step in range(STEPS):
            batch = Batch.of(pairs[step * system.batch : (step + 1) * system.batch], trainer.context.device)
            optimizer.zero_grad()
            cvae_loss(network, batch)[0].backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0)
            optimizer.param_groups[0]["lr"] = rate(step)
            optimizer.step()
    return _held_out_nll(trainer)


def _operations(side: Side) -> float:
    from factbench_cvae.fa_cvae import cvae_loss

    trainer = _trainer()
    batches = trainer.batches("pre-training")
    steps = range(0, STEPS, STEPS // COUNTED_STEPS)
    return STEPS * fmean(
        operations_of(lambda step=step: cvae_loss(trainer.network, batches[step])[0].backward())  # type: ignore[misc]
        for step in steps
    )
