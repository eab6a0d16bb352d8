"""What every environment promises, checked for every id and against the plain models."""

import copy
import pickle
import warnings

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st
from models import model
from random_levels import GAMES, random_levels

import gym_gridplan
from gym_gridplan.observations import OBS_TYPES

IDS = [name for name in gym.registry if name.startswith("GridPlan/")]
seeds = st.integers(0, 2**32)
every_game = pytest.mark.parametrize("game", GAMES)


@pytest.fixture(params=IDS)
def make(request):
    offline = {"levels": "test"} if "Boxoban" in request.param else {}
    return lambda **options: gym.make(request.param, **offline, **options)


def make_on(levels, **options):
    return gym.make(levels.game.env_id, levels=levels, **options).unwrapped


def cells(plane):
    return set(map(tuple, np.argwhere(plane).tolist()))


def wander(env, rng, steps):
    """Mostly legal actions, and the result of each."""
    for _ in range(steps):
        legal = np.flatnonzero(env.action_masks())
        action = rng.choice(legal) if rng.random() < 0.8 else rng.integers(env.action_space.n)
        yield action, env.step(action)


@pytest.mark.parametrize("obs_type", OBS_TYPES)
def test_gymnasium_has_no_complaint(make, obs_type):
    env = make(obs_type=obs_type).unwrapped
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(env, skip_render_check=True)
    assert env.observation_space.high.max() == (255 if obs_type == "rgb" else 1)


@every_game
@given(seed=seeds)
def test_steps_rewards_and_masks_follow_the_model(game, seed):
    levels = random_levels(game, seed, 3)
    env = make_on(levels, step_reward=-0.25, progress_reward=2, solve_reward=7, obs_type="layered")
    _, info = env.reset(seed=seed)
    position = model(levels[info["level_id"]])
    rng = np.random.default_rng(seed)
    for action, (obs, reward, solved, cut, info) in wander(env, rng, 30):
        before, position = position, position.move(int(action))
        assert model(env.positions()[0]) == position
        assert solved is info["is_success"] is (position.remaining() == 0)
        assert cut is False
        assert reward == -0.25 + 2 * (before.remaining() - position.remaining()) + 7 * solved
        assert cells(obs[..., 0] == 0) == position.floor
        assert [cells(obs[..., n]) for n in range(1, obs.shape[2])] == position.layers()
        legal = [position.move(a) != position for a in range(env.action_space.n)]
        assert env.action_masks().tolist() == [legal[0] or not any(legal), *legal[1:]]
        if solved:
            assert env.step(0)[1:3] == (0, True)
            break


@every_game
@given(seed=seeds)
def test_each_object_keeps_its_own_layer(game, seed):
    env = make_on(random_levels(game, seed), obs_type="multi_layered")
    before, _ = env.reset(seed=seed)
    for _, (obs, *_) in wander(env, np.random.default_rng(seed), 20):
        layers = {frozenset(cells(obs[..., n])) for n in range(3, obs.shape[2])}
        assert layers - {frozenset()} == model(env.positions()[0]).objects()
        assert (obs != before)[..., 3:].any((0, 1)).sum() <= 1
        before = obs


@every_game
@pytest.mark.parametrize(
    ("obs_type", "tile"), [("symbolic", 1), *(("rgb", n) for n in (1, 2, 3, 8))]
)
def test_observations_tell_positions_apart(game, obs_type, tile):
    env = make_on(random_levels(game, 0, 150), obs_type=obs_type, tile_size=tile)
    rng, seen = np.random.default_rng(0), {}
    for level in range(150):
        env.reset(options={"level": level})
        for _, (obs, *_) in wander(env, rng, 8):
            assert seen.setdefault(obs.tobytes(), env.positions()[0]) == env.positions()[0]
            assert obs_type == "rgb" or (obs.sum(2) == 1).all()
        assert (obs == env.set_state(env.get_state())).all()  # touching up equals painting anew
    assert len(seen) == len(set(seen.values())) > 200


def test_sokoban_uses_the_papers_channels_colours_and_rewards():
    level = gym_gridplan.sokoban.parse("#######\n#@$. *#\n#######")
    env = make_on(level)
    assert env.reset()[0].argmax(2)[1].tolist() == [0, 4, 2, 6, 1, 3, 0]
    assert env.step(3)[1:3] == (pytest.approx(10.9), True)
    env = make_on(level, obs_type="rgb", crop_border=True, noop=True)
    colours = [[160, 212, 56], [142, 121, 56], [254, 126, 125], [243, 248, 238], [254, 95, 56]]
    assert env.reset()[0].tolist() == [colours]
    obs, reward, *_ = env.step(4)
    assert (obs.tolist(), reward) == ([colours], -0.1)
    assert env.action_masks().tolist() == [False, False, False, True, True]


def test_the_time_limit_truncates(make):
    env = make()
    limit = 50 if "Easy" in env.spec.id else 120
    env.reset(seed=0)
    ends = [env.step(0)[2:4] for _ in range(limit)]
    assert ends == [(False, False)] * (limit - 1) + [(False, True)]


def test_train_and_test_share_their_spaces(make):
    train = make(obs_type="multi_layered")
    test = "easy-test" if "Easy" in train.spec.id else "test"
    other = gym.make(train.spec.id, levels=test, obs_type="multi_layered")
    assert (train.observation_space, train.action_space) == (
        other.observation_space,
        other.action_space,
    )


@pytest.mark.parametrize("obs_type", ["symbolic", "multi_layered"])
@pytest.mark.parametrize("how", ["state", "deepcopy", "pickle"])
def test_copies_go_on_like_the_original(make, obs_type, how):
    def future(env):
        steps = [result[0] for _, result in wander(env, np.random.default_rng(1), 10)]
        return np.stack([*steps, env.reset()[0], env.reset()[0]])

    env = make(obs_type=obs_type).unwrapped
    env.reset(seed=3)
    list(wander(env, np.random.default_rng(0), 4))
    if how == "state":
        twin = make(obs_type=obs_type).unwrapped
        twin.set_state(env.get_state())
    else:
        twin = copy.deepcopy(env) if how == "deepcopy" else pickle.loads(pickle.dumps(env))
    assert (future(env) == future(twin)).all()


def test_a_state_moves_between_observation_types(make):
    plain, layered = make().unwrapped, make(obs_type="multi_layered").unwrapped
    first, _ = plain.reset(seed=0)
    assert (layered.set_state(plain.get_state()) == layered.reset(seed=0)[0]).all()
    assert (plain.set_state(layered.get_state()) == first).all()


def test_bad_calls_raise_and_change_nothing(make):
    env = make().unwrapped
    for call in lambda: env.step(0), env.get_state, env.action_masks:
        with pytest.raises(gym.error.ResetNeeded):
            call()
    env.reset(seed=0, options={"level": 7})
    state = env.get_state()
    assert state["level_id"] == 7
    for action in -1, env.action_space.n, 2**70, 1.0, "up", None, np.array([1, 2]):
        with pytest.raises((ValueError, TypeError), match="action"):
            env.step(action)
    for options in {"level": -1}, {"level": 10**9}, {"level": 1.5}, {"levl": 1}:
        with pytest.raises((ValueError, TypeError), match="lev"):
            env.reset(seed=1, options=options)
    for field, value in ("level_id", 8), ("level_id", -1), ("steps", -1), ("done", 2), ("board", 9):
        corrupt = state.copy()
        corrupt[field] = value
        if (field, value) == ("level_id", 8) and env.game.name != "sokoban":
            continue  # without walls, two levels can have the same pieces
        with pytest.raises(ValueError, match="invalid"):
            env.set_state(corrupt)
    for junk in None, b"state", np.zeros(3), np.stack([state, state]):
        with pytest.raises(ValueError, match="state"):
            env.set_state(junk)
    assert env.get_state() == state


@every_game
@given(seed=seeds)
def test_any_bytes_as_a_state_are_refused_or_playable(game, seed):
    rng = np.random.default_rng(seed)
    env = make_on(random_levels(game, seed, 2), obs_type="multi_layered")
    env.reset(seed=seed)
    for _ in range(40):
        state = env.get_state()
        mutated = state.copy()
        raw = mutated.reshape(1).view(np.uint8)
        spots = rng.integers(len(raw), size=2)
        raw[spots] = raw[spots[::-1]] if rng.random() < 0.7 else rng.integers(256, size=2)
        try:
            env.set_state(mutated)
        except ValueError:
            assert env.get_state() == state
        else:
            assert env.observation_space.contains(next(wander(env, rng, 1))[1][0])


@pytest.mark.parametrize(
    "options",
    [
        {"obs_type": "pixels"},
        {"obs_type": "symbolic", "tile_size": 4},
        {"obs_type": "rgb", "tile_size": 0},
        {"board_size": 3},
        {"board_size": 1000},
        {"max_objects": 1},
        {"step_reward": float("nan")},
        {"colour": "red"},
    ],
)
def test_bad_keywords_are_refused(make, options):
    with pytest.raises((ValueError, TypeError)):
        make(**options)


@every_game
def test_a_padded_level_keeps_its_goal_and_its_text_reads_back(game):
    levels = GAMES[game].load("easy-test")[:5]
    padded = levels.resized((9, 11))
    assert GAMES[game].parse(padded.to_text()) == padded
    assert padded.resized(levels.board_size) == levels
    env = make_on(levels, board_size=(9, 11))
    for index, level in enumerate(padded):
        actions = gym_gridplan.solve(level).actions
        assert len(actions) == gym_gridplan.solve(levels[index]).cost
        env.reset(options={"level": index})
        assert [env.step(action)[2] for action in actions].index(True) == len(actions) - 1


def test_text_rendering_shows_the_position(make):
    env = make(render_mode="ansi")
    _, info = env.reset(seed=0)
    assert env.render() == str(env.unwrapped.levels[info["level_id"]])
