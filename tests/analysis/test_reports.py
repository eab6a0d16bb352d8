import json

import numpy as np
import pytest
import torch
from PIL import Image
from random_levels import GAMES
from tiny import tiny_run, untrained

from gym_gridplan import analysis, sokoban, solve_all, tetris
from gym_gridplan.analysis.interventions import Steering, steer
from gym_gridplan.baselines import evaluate, load_agent
from gym_gridplan.cli import main


@pytest.fixture
def analyze(capsys, tmp_path):
    def call(name, *arguments):
        main(["analyze", name, *map(str, arguments), "--json", "--out", str(tmp_path / "out")])
        results = json.loads(capsys.readouterr().out)
        assert results == json.loads((tmp_path / "out" / f"{name}.json").read_text())
        assert Image.open(tmp_path / "out" / f"{name}.png").width > 500
        return results

    return call


def test_thinking_agrees_with_evaluate(analyze):
    results = analyze("thinking", "drc33-sokoban", "--count", 5, "--steps", 0)
    for row in results["success"]:
        expected = evaluate(
            "drc33-sokoban", sokoban.load("test")[:5], thinking_steps=row["thinking_steps"]
        )
        assert row["success_rate"] == expected.success_rate
    assert sum(row["share"] for row in results["outcomes"]) == pytest.approx(1)
    assert sum(row["levels"] for row in results["difficulty"]) == 5


def test_thinking_follows_a_run(analyze, tmp_path):
    tiny_run(tmp_path / "run", evaluations=2)
    results = analyze("thinking", tmp_path / "run", "--count", 4)
    assert [row["step"] for row in results["planning_effect"]] == [64, 128]


def test_pacing(analyze):
    results = analyze("pacing", "drc33-sokoban", "--count", 4)
    assert [row["thinking_steps"] for row in results["cycles"]] == [0, 2, 6]


def test_probes_beat_the_baseline_and_serve_plans_and_interventions(analyze, tmp_path):
    sizes = "--count", 10, "--train-count", 12, "--seeds", 1
    results = analyze("probes", "drc33-sokoban", *sizes)
    for concept in analysis.CONCEPTS:
        assert results["macro_f1"][concept] > results["baseline_f1"][concept] + 0.05
    assert len(results["ticks"]) == 15
    saved = tmp_path / "out" / "probes.safetensors"
    plans = analyze("plans", "drc33-sokoban", "--count", 1, "--trained", saved)["plans"]
    assert [row["case"] for row in plans] == ["level 0", "six boxes", "level 0, player hidden"]
    assert Image.open(tmp_path / "out" / "plans.gif").n_frames == 15
    options = "--count", 1, "--strengths", 0, "--trained", saved
    results = analyze("interventions", "drc33-sokoban", *options)
    unsteered = {row["kind"]: row["success"] for row in results["unsteered"]}
    assert all(r["success"] == r["random"] == unsteered[r["kind"]] for r in results["steered"])
    with pytest.raises(ValueError, match="another agent"):
        analysis.plans(untrained(), trained=saved)


def test_recorded_states_are_the_agents_own():
    agent, level = untrained(), sokoban.load("test")[0]
    recording = next(analysis.record(agent, level, thinking_steps=2))
    assert recording.thoughts.shape == (4, 2, 8, 8, 8)
    assert len(recording.cells) == len(recording.episode.actions)
    observation = agent.spec.view.painter(level.game)(level.board[None])
    for expected in recording.thoughts[1], recording.thoughts[3], recording.cells[0]:
        agent.think(observation)
        torch.testing.assert_close(agent.state[1, :, 0, 1:-1, 1:-1], expected, atol=5e-3, rtol=0)


@pytest.mark.parametrize("kind", ["agent", "box"])
def test_steering_writes_on_the_right_squares(kind, monkeypatch):
    case, edits = analysis.shortcut_levels(kind, 1)[0], []
    agent = untrained()
    forward = agent.network.forward

    def spy(frames, state, hook):
        edits.append(hook(1, 0, torch.zeros(1, 10, 10, 8))[0, :, :, 0])
        assert hook(0, 0, torch.zeros(1, 10, 10, 8)) is None
        logits, values, state = forward(frames, state)
        return torch.eye(4)[case.long_plan[len(edits) - 1]].view(logits.shape), values, state

    monkeypatch.setattr(agent.network, "forward", spy)
    vectors = torch.arange(1.0, 6)[:, None].expand(5, 8)
    assert steer(agent, kind, [Steering(case, 1, vectors)])[0].solved
    for edit in edits[0], edits[-1]:
        assert set(map(tuple, np.argwhere(edit.numpy() == 1).tolist())) == set(case.short_route)
    assert (edits[0].max(), edits[-1].max()) == (2 + case.direction, 1)


@pytest.mark.parametrize("name", ["thinking", "pacing", "probes", "plans", "interventions"])
def test_an_analysis_that_does_not_apply_says_so(name):
    with pytest.raises(ValueError, match="does not apply to a ResNet"):
        getattr(analysis, name)(untrained("resnet", widths=[4]))
    if name != "thinking":
        with pytest.raises(ValueError, match="applies to Sokoban"):
            getattr(analysis, name)(load_agent("drc-tetris"))


@pytest.mark.parametrize("game", GAMES)
def test_corridors(game, analyze):
    assert analyze("corridors", "blind", "--game", game, "--longest", 4)["in_order"] == 0
    assert analysis.corridors(None, game, longest=6).results["in_order"] == 1


def test_comparing_heuristics(capsys, tmp_path):
    names = "--heuristics", "blind", "hadd", "slcsrn-tetris"
    main(["compare", "tetris", "easy-test", "--first=9", *names, "--json", f"--out={tmp_path}"])
    blind, hadd, learned = json.loads(capsys.readouterr().out)["heuristics"]
    optima = [solution.cost for solution in solve_all(tetris.load("easy-test")[:9])]
    assert blind["plan_length"] == pytest.approx(np.mean(optima))  # ties are first in, first out
    assert blind["expansions"] > max(hadd["common_expansions"], learned["expansions"])
