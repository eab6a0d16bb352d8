"""Flax writes networks built from the published description; ours must give the same logits."""

import importlib.util
import json
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from tiny import run

from gym_gridplan.baselines import evaluate, load_agent

WRITER = Path(__file__).with_name("flax_writer.py")
DRC = {
    "_type_": "cleanba.convlstm:ConvLSTMConfig",
    "n_recurrent": 2,
    "repeats_per_step": 3,
    "embed": [{"features": 8, "kernel_size": [4, 4]}] * 2,
    "recurrent": {"output_activation": "tanh", "forget_bias": 0.0},
}
RESNET = {"_type_": "cleanba.network:GuezResNetConfig", "channels": [8, 8]}
CONFIGS = {"ConvLSTM": {"cfg": {"net": DRC}, "update_step": 7}, "GuezResNet": {"net": RESNET}}


@pytest.mark.skipif(not importlib.util.find_spec("flax"), reason="Flax is not installed")
def test_flax_checkpoints_give_equal_logits(tmp_path):
    frames = np.random.default_rng(0).integers(256, size=(2, 10, 10, 3), dtype=np.uint8)
    np.save(tmp_path / "frames.npy", frames)
    for name, config in CONFIGS.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "cfg.json").write_text(json.dumps(config))
    done = run(sys.executable, WRITER, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    for name in CONFIGS:
        agent = load_agent(tmp_path / name)
        logits, values, _ = agent.network(torch.tensor(frames[None]))
        ours = np.hstack([logits[0], values.T])
        np.testing.assert_allclose(ours, np.load(tmp_path / name / "outputs.npy"), atol=2e-3)
        assert evaluate(agent, agent.load_levels()[:2], max_steps=2).levels == 2

    folder = tmp_path / "ConvLSTM"
    (folder / "model").write_bytes((folder / "model").read_bytes()[:-100])
    with pytest.raises(ValueError, match="not a learned-planner checkpoint"):
        load_agent(folder)
    (folder / "cfg.json").write_text(json.dumps({"net": DRC | {"recurrent": {"forget_bias": 1}}}))
    with pytest.raises(ValueError, match="forget_bias is 1"):
        load_agent(folder)
