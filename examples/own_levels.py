"""Type levels, add generated ones, save them and play them."""

import gymnasium as gym

import gym_gridplan
from gym_gridplan import sokoban

typed = sokoban.parse("""
; Round the corner
######
#@   #
# $# #
#  . #
######
""")
levels = typed + sokoban.generate(20, seed=0, board_size=7, boxes=2, min_moves=10)
levels.save("my-levels.xsb")

env = gym.make("GridPlan/Sokoban-v0", levels="my-levels.xsb")
env.reset(options={"level": 0})
solution = gym_gridplan.solve(env)
for action in solution.actions:
    *_, info = env.step(action)
print(levels[0].title, sokoban.to_lurd(levels[0], solution.actions), info)
