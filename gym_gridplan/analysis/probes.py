"""Can the agent's plan be read linearly from its cell state? (Bush et al., 2025)"""

from typing import Any

import numpy as np
import torch
from matplotlib.figure import Figure
from torch import Tensor

from ..baselines.agent import Agent
from ..files import StrPath
from ..levels import LevelSet
from .labels import CONCEPTS, concept_labels
from .linear_probes import BASELINE, Probes, confusion, macro_f1, probes_for, sources
from .recording import record, subject
from .report import Report, Row, column, label, panels

THINKING_STEPS = 5


def probes(
    agent: Agent | StrPath,
    levels: Any = None,
    *,
    count: int | None = 150,
    train_levels: Any = None,
    train_count: int | None = 300,
    seeds: int = 3,
    trained: Probes | StrPath | None = None,
) -> Report:
    """Macro F1 on `levels`, of probes that are `trained` already or else on `train_levels`."""
    agent, levels = subject(agent, levels, count)
    trained = probes_for(
        agent, trained, levels=train_levels, count=train_count, seeds=seeds, excluding=levels
    )
    scores = _scores(agent, levels, trained)
    rows: list[Row] = [
        {"source": source, "size": size, "concept": concept}
        | {"macro_f1": by_seed.mean().item(), "deviation": by_seed.std(correction=0).item()}
        for (source, size), score in sorted(scores.items())
        for concept, by_seed in zip(CONCEPTS, score.T, strict=True)
    ]
    layers = [row for row in rows if row["size"] == 1 and row["source"] != BASELINE]
    best = {
        concept: max((r for r in layers if r["concept"] == concept), key=lambda r: r["macro_f1"])
        for concept in CONCEPTS
    }
    results = {
        "levels": len(levels),
        "macro_f1": {concept: row["macro_f1"] for concept, row in best.items()},
        "baseline_f1": dict(zip(CONCEPTS, scores[BASELINE, 1].mean(0).tolist(), strict=True)),
        "best_layer": {concept: row["source"] for concept, row in best.items()},
        "probes": rows,
    }
    results["ticks"] = _tick_by_tick(agent, levels, trained, results["best_layer"])
    return Report(results, {"probes": _figure(results)}, {"probes.safetensors": trained.save})


def _scores(agent: Agent, levels: LevelSet, trained: Probes) -> dict[tuple[str, int], Tensor]:
    counts = dict.fromkeys(trained.weights, torch.tensor(0))
    for recording in record(agent, levels):
        labels, inputs = torch.from_numpy(concept_labels(recording.episode)), sources(recording)
        for source, size in trained.weights:
            predicted = trained.predict(source, size, inputs[source])
            counts[source, size] = counts[source, size] + confusion(predicted, labels).sum(0)
    return {key: macro_f1(total) for key, total in counts.items()}


def _tick_by_tick(agent: Agent, levels: LevelSet, trained: Probes, best: Any) -> list[Row]:
    """How well the plan after each tick of thinking foretells the play that follows."""
    counts = dict.fromkeys(best.values(), torch.tensor(0))
    for recording in record(agent, levels, thinking_steps=THINKING_STEPS):
        labels = torch.from_numpy(concept_labels(recording.episode)[:1])
        for source in counts:
            thoughts = recording.thoughts[:, int(source.removeprefix("layer")) - 1]
            predicted = trained.predict(source, 1, thoughts)
            counts[source] = counts[source] + confusion(predicted, labels)
    curves = [macro_f1(counts[best[c]]).mean(1)[:, n].tolist() for n, c in enumerate(CONCEPTS)]
    return [
        {"tick": tick, **dict(zip(CONCEPTS, values, strict=True))}
        for tick, values in enumerate(zip(*curves, strict=True), 1)
    ]


def _figure(results: dict[str, Any]) -> Figure:
    figure, (*bars, ticks) = panels(3)
    sizes = sorted({row["size"] for row in results["probes"]})
    width = 0.8 / len(sizes)
    for concept, ax in zip(CONCEPTS, bars, strict=True):
        name = concept.replace("_", " ").title()
        for index, size in enumerate(sizes):
            rows = [r for r in results["probes"] if (r["concept"], r["size"]) == (concept, size)]
            places = np.arange(len(rows)) + (index + 0.5) * width - 0.4
            heights, errors = column(rows, "macro_f1"), column(rows, "deviation")
            ax.bar(places, heights, width, yerr=errors, label=f"{size}×{size}")
            ax.set_xticks(range(len(rows)), [row["source"] for row in rows])
        ax.set_ylim(0, 1)
        label(ax, "", "macro F1", name)
        ticks.plot(
            column(results["ticks"], "tick"), column(results["ticks"], concept), ".-", label=name
        )
    label(ticks, "tick of thinking", "macro F1", "best layer, 1×1")
    return figure
