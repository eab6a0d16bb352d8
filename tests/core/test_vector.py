import copy
import multiprocessing
import threading

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import vector as wrappers
from hypothesis import given
from hypothesis import strategies as st
from random_levels import GAMES, random_levels

from gym_gridplan import sokoban, solve_all
from gym_gridplan.observations import OBS_TYPES

ID = "GridPlan/Sokoban-Easy-v0"


def legal_actions(envs, rng):
    masks = envs.unwrapped.action_masks()
    return (masks * rng.random(masks.shape)).argmax(1)


def present(info):
    """The entries that an info's masks vouch for."""
    return {
        key: present(value) if isinstance(value, dict) else list(value[info[f"_{key}"]])
        for key, value in info.items()
        if not key.startswith("_")
    } | {key: value for key, value in info.items() if key.startswith("_")}


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("mode", AutoresetMode)
@given(seed=st.integers(0, 2**31), obs_type=st.sampled_from(OBS_TYPES))
def test_native_equals_single_environments(game, mode, seed, obs_type):
    levels = random_levels(game, seed, 4)
    options = {"levels": levels, "obs_type": obs_type, "max_episode_steps": 5}
    native = gym.make_vec(levels.game.env_id, 3, autoreset_mode=mode, **options)
    makers = [lambda: gym.make(levels.game.env_id, **options)] * 3
    singles = gym.vector.SyncVectorEnv(makers, autoreset_mode=mode)
    assert native.observation_space == singles.observation_space
    assert native.action_space == singles.action_space

    def both(call):
        (*ours, our_info), (*theirs, their_info) = call(native), call(singles)
        if len(theirs) == 4:  # TimeLimit also flags an episode that is solved on its last step
            theirs[3] = theirs[3] & ~theirs[2]
        assert data_equivalence(ours, theirs)
        assert data_equivalence(present(our_info), present(their_info))
        return ours

    both(lambda envs: envs.reset(seed=[seed, 5, seed + 9]))
    rng = np.random.default_rng(seed)
    for _ in range(14):
        actions = legal_actions(native, rng)
        _, _, solved, cut = both(lambda envs, actions=actions: envs.step(actions))
        if mode == AutoresetMode.DISABLED and (ended := solved | cut).any():
            with pytest.raises(gym.error.ResetNeeded):
                native.step(actions)
            both(lambda envs, ended=ended: envs.reset(options={"reset_mask": ended}))


def test_neighbouring_seeds_share_no_stream():
    envs = gym.make_vec(ID, 64)
    streams = []
    for seed in 0, 1:
        first = envs.reset(seed=seed)[1]["level_id"]
        streams.append(set(zip(first, envs.reset()[1]["level_id"], strict=True)))
    assert len(streams[0] | streams[1]) == 128


def test_limits_are_drawn_from_the_whole_range():
    envs = gym.make_vec(ID, 500, min_episode_steps=3, max_episode_steps=6, noop=True)
    envs.reset(seed=0)
    cut = np.array([envs.step(np.full(500, 4))[3] for _ in range(6)])
    counts = np.bincount(cut.argmax(0) + 1)
    assert cut.any(0).all()
    assert counts[:3].sum() == 0
    assert counts[3:].min() > 90


@pytest.mark.parametrize("limit", [-1, None])
def test_no_limit(limit):
    envs = gym.make_vec(ID, 2, max_episode_steps=limit, noop=True)
    envs.reset(seed=0)
    assert not any(envs.step([4, 4])[3].any() for _ in range(200))


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_results_are_fresh_and_states_restore_everything(mode):
    envs = gym.make_vec(ID, 8, autoreset_mode=mode, min_episode_steps=2, max_episode_steps=6)
    envs.reset(seed=0)
    actions = np.random.default_rng(0).integers(4, size=(30, 8))
    for action in actions[:7]:
        envs.step(action)
    state, twin = envs.get_state(), copy.deepcopy(envs)
    held = [envs.step(action) for action in actions]
    envs.set_state(state)
    for action, result in zip(actions, held, strict=True):
        again = envs.step(action)
        assert data_equivalence(again, result)
        assert data_equivalence(twin.step(action), result)
        for array in again[:4]:
            array[...] = 1  # what a caller does to a result stays with the caller


@pytest.mark.parametrize("hold", [np.asarray, memoryview, lambda obs: obs[5:][::2].T])
def test_large_observations_never_change_while_any_part_is_held(hold):
    envs, held = gym.make_vec(ID, 1024), []
    envs.reset(seed=0)
    for step in range(20):
        part = hold(envs.step(np.full(1024, step % 4))[0])
        if step % 5 < 3:
            held.append((part, np.array(part)))
    assert all(np.array_equal(part, before) for part, before in held)


def test_one_state_fans_out_for_look_ahead():
    env, envs = gym.make(ID).unwrapped, gym.make_vec(ID, 4)
    env.reset(seed=1)
    state = env.get_state()
    envs.set_state(state)
    for action, obs in enumerate(envs.step(np.arange(4))[0]):
        env.set_state(state)
        assert (env.step(action)[0] == obs).all()


def test_any_integer_array_is_a_batch_of_actions():
    envs = gym.make_vec(ID, 4)
    results = []
    base = np.arange(4)
    for actions in base, base.tolist(), base.astype("u1"), base.astype(">i8"), base.repeat(2)[::2]:
        envs.reset(seed=0, options={"level": [3, 1, 4, 1]})
        results.append(envs.step(actions))
    assert results[0][4]["level_id"].tolist() == [3, 1, 4, 1]
    assert all(data_equivalence(result, results[0]) for result in results)


def test_bad_batches_change_nothing():
    envs = gym.make_vec(ID, 3)
    with pytest.raises(gym.error.ResetNeeded):
        envs.step([0, 0, 0])
    envs.reset(seed=0)
    state = envs.get_state()
    for actions in (
        [0, 1, 4],
        [1, 1, -1],
        [1, 2**32, 0],
        [0.0] * 3,
        [0, 1],
        [[0, 1, 2]],
        1,
        [True] * 3,
    ):
        with pytest.raises((ValueError, TypeError), match="action"):
            envs.step(actions)
    for options in (
        {"reset_mask": [True] * 3},
        {"reset_mask": np.zeros(3, bool)},
        {"reset_mask": np.ones(2, bool)},
        {"level": [0, 1]},
        {"level": [0, 1, 10**7]},
    ):
        with pytest.raises((ValueError, TypeError)):
            envs.reset(seed=1, options=options)
    corrupt = state[::-1].copy()
    corrupt["board"][2] = 1
    with pytest.raises(ValueError, match="state 2"):
        envs.set_state(corrupt)
    assert (envs.get_state() == state).all()


@pytest.mark.parametrize(
    "options",
    [
        {"autoreset_mode": "never"},
        {"workers": 0},
        {"min_episode_steps": 51},
        {"max_episode_steps": 0},
    ],
)
def test_bad_keywords_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        gym.make_vec(ID, 2, **options)


def test_gymnasium_wrappers():
    envs = wrappers.RecordEpisodeStatistics(gym.make_vec(ID, 2, max_episode_steps=3, noop=True))
    envs = wrappers.NormalizeObservation(wrappers.FlattenObservation(envs))
    envs = wrappers.NormalizeReward(envs)
    envs.reset(seed=0)
    obs, *_, infos = [envs.step([4, 4]) for _ in range(3)][-1]
    assert obs.shape == (2, 7 * 7 * 7)
    assert (infos["episode"]["l"][1], infos["episode"]["r"][1]) == (3, pytest.approx(-0.3))
    _, infos = wrappers.DictInfoToList(gym.make_vec(ID, 2)).reset(options={"level": 5})
    assert infos[1] == {"level_id": 5, "is_success": False}


@pytest.mark.parametrize("context", multiprocessing.get_all_start_methods()[:2])
def test_async_vector_env(context):
    native = gym.make_vec(ID, 2)
    workers = gym.make_vec(f"gym_gridplan:{ID}", 2, "async", {"context": context})
    assert (workers.reset(seed=[1, 2])[0] == native.reset(seed=[1, 2])[0]).all()
    assert (workers.step(np.array([1, 3]))[0] == native.step([1, 3])[0]).all()
    workers.close()


def test_two_threads_step_their_own_batches():
    def run(results):
        envs = gym.make_vec(ID, 2048)
        envs.reset(seed=0)
        results.append([envs.step(np.full(2048, step % 4))[0] for step in range(60)][-1])

    results = []
    threads = [threading.Thread(target=run, args=(results,)) for _ in range(2)]
    for thread in threads:
        thread.start()
    run(results)
    for thread in threads:
        thread.join()
    assert len({frames.tobytes() for frames in results}) == 1 < len(results)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_workers_change_no_result(game, mode):
    levels, rng = random_levels(game, 0, 4), np.random.default_rng(0)
    options = {"levels": levels, "autoreset_mode": mode, "obs_type": "multi_layered"}
    options |= {"min_episode_steps": 2, "max_episode_steps": 9}
    alone, shared = (gym.make_vec(levels.game.env_id, 11, workers=n, **options) for n in (1, 3))
    assert data_equivalence(alone.reset(seed=0), shared.reset(seed=0))
    shared = copy.deepcopy(shared)
    for _ in range(30):
        actions = legal_actions(alone, rng)
        assert data_equivalence(alone.step(actions), shared.step(actions))


def work_on_all_cores(envs):
    levels = sokoban.generate(4, seed=0, board_size=7, boxes=2, workers=2)
    return solve_all(levels, workers=2), envs.step([0, 1, 2, 3])[0].tolist()


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_threads_work_after_a_fork():
    envs = gym.make_vec(ID, 4, workers=2)
    envs.reset(seed=0)
    expected = work_on_all_cores(copy.deepcopy(envs))
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(work_on_all_cores, [envs]).get(60) == expected


def test_call_reads_as_on_gymnasiums_vector_environments():
    ours, theirs = (
        gym.make_vec("GridPlan/Tetris-v0", 3, vectorization_mode=mode) for mode in (None, "sync")
    )
    for envs in ours, theirs:
        envs.reset(seed=[4, 5, 6])
    assert np.array_equal(ours.call("action_masks"), theirs.call("action_masks"))


@pytest.mark.parametrize("mode", AutoresetMode)
def test_shared_observations_equal_fresh_ones(mode):
    fresh, shared = (
        gym.make_vec("GridPlan/Sokoban-v0", 4, autoreset_mode=mode, max_episode_steps=5, copy=flag)
        for flag in (True, False)
    )
    assert data_equivalence(fresh.reset(seed=0), shared.reset(seed=0))
    for actions in np.random.default_rng(0).integers(4, size=(5, 4)):
        expected, actual = fresh.step(actions), shared.step(actions)
        assert data_equivalence(expected, actual)
    del shared  # the array outlives its environment
    assert np.array_equal(expected[0], actual[0]) and not actual[0].flags.writeable
