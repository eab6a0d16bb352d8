"""Read an agent's plan from its cell state, then erase a layer: python probe_agent.py [LEVELS]"""

import sys

import numpy as np

from gym_gridplan import analysis, sokoban
from gym_gridplan.baselines import load_agent, play

count = int(sys.argv[1]) if sys.argv[1:] else 100
agent, levels = load_agent("drc33-sokoban"), sokoban.load("test")[:count]
probes = analysis.train_probes(agent, count=count, sizes=[1], seeds=1)

recording = next(analysis.record(agent, levels[:1], thinking_steps=3))
_, box_plan = probes.predict("layer3", 1, recording.cells[:1, 2])[0, 0]
print(levels[0], "the pushes that it has in mind:", sep="\n")
print("\n".join("".join(".^v<>"[push] for push in row) for row in box_plan))


def erase_first_layer(moment, cell):
    return cell * 0 if moment.layer == 0 else None


for hook in None, erase_first_layer:
    solved = np.mean([episode.solved for episode in play(agent, levels, hook=hook)])
    print(f"{'erased' if hook else 'intact'}: {solved:.0%} solved")
