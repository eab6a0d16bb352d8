"""The analyses of the three papers. Each returns a `Report` with its numbers and figures."""

from .. import checks

checks.require("torch", "safetensors", "matplotlib")

from .corridors import corridors
from .curves import plot_curves
from .heuristics import compare_heuristics
from .interventions import interventions
from .labels import CLASSES, CONCEPTS, concept_labels
from .linear_probes import Probes, load_probes, macro_f1, train_probes
from .pacing import cycles, pacing
from .plans import plans
from .probes import probes
from .recording import Recording, record
from .report import Report
from .shortcuts import Shortcut, shortcut_levels
from .thinking import thinking

__all__ = [
    "CLASSES",
    "CONCEPTS",
    "Probes",
    "Recording",
    "Report",
    "Shortcut",
    "compare_heuristics",
    "concept_labels",
    "corridors",
    "cycles",
    "interventions",
    "load_probes",
    "macro_f1",
    "pacing",
    "plans",
    "plot_curves",
    "probes",
    "record",
    "shortcut_levels",
    "thinking",
    "train_probes",
]
