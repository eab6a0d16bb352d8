"""Draws curves.png from curves.csv, which holds the held-out success in each agent's runs."""

import csv
import itertools
from operator import itemgetter
from pathlib import Path

from gym_gridplan.analysis.report import column, label, panels

FOLDER = Path(__file__).parent

if __name__ == "__main__":
    rows = list(csv.DictReader((FOLDER / "curves.csv").read_text(encoding="utf-8").splitlines()))
    agents = {name: list(own) for name, own in itertools.groupby(rows, itemgetter("agent"))}
    figure, axes = panels(len(agents))
    for ax, (name, own) in zip(axes, agents.items(), strict=True):
        for run, group in itertools.groupby(own, itemgetter("run")):
            points = list(group)
            ax.plot(column(points, "step") / 1e6, 100 * column(points, "solved"), ".-", label=run)
        ax.set(xlim=0, ylim=(0, 102))
        label(ax, "million steps", "held-out levels solved (%)", name)
    figure.savefig(FOLDER / "curves.png", dpi=100)
