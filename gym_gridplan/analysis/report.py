"""What an analysis returns, and the look that all figures share."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..files import StrPath, write_atomically

Row = dict[str, Any]

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#555555"]


@dataclass
class Report:
    results: dict[str, Any]  # plain JSON values; a list of dicts is a table
    figures: dict[str, Figure]
    files: dict[str, Callable[[Path], None]] = field(default_factory=dict)  # name: its writer

    def save(self, folder: StrPath) -> list[Path]:
        """Write each figure as PNG and PDF, the results as JSON beside the first, and any files."""
        folder = Path(folder).expanduser()
        results = Path(folder, f"{next(iter(self.figures))}.json")
        write_atomically(results, json.dumps(self.results, indent=2).encode())
        writers = {
            f"{name}.{kind}": figure.savefig
            for name, figure in self.figures.items()
            for kind in ("png", "pdf")
        } | self.files
        for name, write in writers.items():
            write(Path(folder, name))
        return [results, *(Path(folder, name) for name in writers)]


def panels(
    columns: int, rows: int = 1, size: tuple[float, float] = (3.4, 2.8)
) -> tuple[Figure, list[Axes]]:
    figure = Figure((size[0] * columns, size[1] * rows), dpi=160, layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False).flat)
    for ax in axes:
        ax.set_prop_cycle(color=COLOURS)
        ax.spines[["top", "right"]].set_visible(False)
        ax.tick_params(labelsize=8)
    return figure, axes


def label(ax: Axes, x: str, y: str, title: str = "", legend_beside: bool = False) -> None:
    ax.set_xlabel(x, fontsize=9, parse_math=False)
    ax.set_ylabel(y, fontsize=9, parse_math=False)
    ax.set_title(title, fontsize=10, parse_math=False)
    if ax.get_legend_handles_labels()[0]:
        place: Row = {"loc": "center left", "bbox_to_anchor": (1, 0.5)} if legend_beside else {}
        for text in ax.legend(fontsize=7, frameon=False, **place).get_texts():
            text.set_parse_math(False)


def column(rows: Sequence[Row], name: str) -> Any:
    """A table's numbers, with NaN where there is none, which a plot leaves out."""
    return np.array([row[name] for row in rows], float)


def mean(values: Any) -> float | None:
    """Of the values that are not NaN; None if there are none."""
    values = np.asarray(values, float)
    present = values[~np.isnan(values)]
    return float(present.mean()) if len(present) else None
