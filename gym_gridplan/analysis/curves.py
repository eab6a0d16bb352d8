"""Learning curves."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from .. import checks
from ..baselines.runs import read_metrics
from ..files import StrPath
from .report import column, label, panels


def plot_curves(
    runs: Sequence[StrPath],
    metrics: Sequence[str] = (),
    against: str = "step",
) -> Figure:
    """One panel for each column of the runs' logs, against "step" or "seconds"."""
    checks.one_of("against", against, ("step", "seconds"))
    if not runs:
        raise ValueError("name at least one run folder")
    logs = [read_metrics(run) for run in runs]
    logged = sorted({name for rows in logs for row in rows for name in row})
    usual = "eval_success", "eval_accuracy", "success", "loss"
    metrics = metrics or [name for name in usual if name in logged] or ["loss"]
    figure, axes = panels(len(metrics), size=(4.2, 3))
    for metric, ax in zip(metrics, axes, strict=True):
        checks.one_of("a metric", metric, logged)
        for run, rows in zip(runs, logs, strict=True):
            rows = [row for row in rows if metric in row]
            style = ".-" if len(rows) < 50 else "-"
            ax.plot(column(rows, against), column(rows, metric), style, label=Path(run).name)
        label(ax, against, metric)
    return figure
