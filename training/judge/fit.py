"""The training loop. It saves its state every few minutes, and goes on from there when it is started again."""

import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from groundscore_core.entailment.encoding import EncodedText, encode_prompt
from training.judge.network import JudgeNetwork
from training.judge.samples import Sample, Target

LEARNING_RATE = 5e-4
# The features' weights start at nothing, and must grow to the size of a token's state.
FEATURES_LEARNING_RATE = 2e-3
STATEMENTS_A_STEP = 24
WARM_UP_TOKENS = 30_000
# The learning rate falls to nothing over the last part of the budget, and stays level before that.
COOLING_SHARE = 0.6

_FAULTS = ("partial", "contradicted", "absent")
# Going backwards takes over half of the time, and teaches nothing on a pass that is already right.
_NEGLIGIBLE_LOSS = 0.12
_SAVE_SECONDS = 120


@dataclass
class Progress:
    tokens: int = 0
    round: int = 0
    sample: int = 0


def fit(
    network: JudgeNetwork, tokenizer: Tokenizer, round_of: Callable[[int], list[Sample]], budget: int, state: Path
) -> None:
    """Train until `budget` tokens have been read, counting those of earlier runs."""
    others = [each for each in network.parameters() if each is not network.by_feature]
    groups = [{"params": others}, {"params": [network.by_feature]}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    progress = Progress()
    if state.exists():
        stored = torch.load(state)
        network.load_state_dict(stored["network"])
        optimiser.load_state_dict(stored["optimiser"])
        progress = Progress(**stored["progress"])
    saved, losses, waiting = time.monotonic(), list[float](), 0
    while progress.tokens < budget:
        for sample in round_of(progress.round)[progress.sample :]:
            encoded = encode_prompt(tokenizer, sample.prompt)
            statements = [encoded.statements[target.position] for target in sample.targets]
            logits = network(encoded, [at for statement in statements for at in statement.positions])
            by_statement = logits.split([len(statement.positions) for statement in statements])
            loss = torch.stack(list(map(_loss, by_statement, statements, sample.targets))).sum()
            losses.append(loss.item() / len(statements))
            if loss.item() > _NEGLIGIBLE_LOSS:
                (loss / STATEMENTS_A_STEP).backward()
            waiting += len(statements)
            progress.tokens, progress.sample = progress.tokens + len(encoded.ids), progress.sample + 1
            if waiting < STATEMENTS_A_STEP:
                continue
            _step(optimiser, network, progress.tokens, budget)
            waiting = 0
            if progress.tokens >= budget or time.monotonic() - saved > _SAVE_SECONDS:
                _save(state, network, optimiser, progress)
                print(f"{time.strftime('%X')} {progress}, loss {sum(losses) / len(losses):.3f}", flush=True)
                saved, losses = time.monotonic(), []
            if progress.tokens >= budget:
                return
        progress.round, progress.sample = progress.round + 1, 0


def _loss(logits: Tensor, statement: EncodedText, target: Target) -> Tensor:
    """A statement is as unsupported as its worst tokens are, and those tokens say what kind of fault it has."""
    by_token = logits[:, 0]
    loss = functional.softplus(by_token.logsumexp(0) * (1 if target.supported else -1))
    if target.words is not None:
        marked = [any(start < last and end > first for first, last in target.words) for start, end in statement.offsets]
        wanted = torch.tensor([*marked, not target.supported and not any(marked)], dtype=torch.float32)
        errors = functional.binary_cross_entropy_with_logits(by_token, wanted, reduction="none")
        # The few wrong words count as much as all the right ones.
        loss = loss + 0.5 * (errors * wanted).sum() / wanted.sum().clamp(min=1) + (errors * (1 - wanted)).mean()
    if target.fault and not target.supported:
        faults = by_token.detach().softmax(0) @ logits[:, 1:]
        loss = loss + 0.3 * functional.cross_entropy(faults, torch.tensor(_FAULTS.index(target.fault)))
    return loss


def _step(optimiser: torch.optim.Optimizer, network: JudgeNetwork, tokens: int, budget: int) -> None:
    share = min(tokens / WARM_UP_TOKENS, 1, max(0, budget - tokens) / (COOLING_SHARE * budget))
    for group, rate in zip(optimiser.param_groups, (LEARNING_RATE, FEATURES_LEARNING_RATE), strict=True):
        group["lr"] = rate * share
    torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
    optimiser.step()
    optimiser.zero_grad()


def _save(state: Path, network: JudgeNetwork, optimiser: torch.optim.Optimizer, progress: Progress) -> None:
    stored = {"network": network.state_dict(), "optimiser": optimiser.state_dict(), "progress": asdict(progress)}
    torch.save(stored, state.with_suffix(".new"))
    state.with_suffix(".new").replace(state)
