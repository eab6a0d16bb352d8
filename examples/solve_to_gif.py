"""Solve a level of each game optimally, and save the solutions as GIFs."""

import gym_gridplan
from gym_gridplan import rush_hour, sokoban, tetris

for game in sokoban, rush_hour, tetris:
    level = game.load("test")[0]
    solution = gym_gridplan.solve(level)
    path = f"{level.game.name}.gif"
    gym_gridplan.save_gif(path, level.replay(solution.actions))
    print(f"{path}: {solution.cost} moves, found in {solution.seconds * 1000:.1f} ms")
