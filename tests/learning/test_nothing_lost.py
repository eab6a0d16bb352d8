import errno
import os
import signal
import subprocess
import sys
import time

import pytest
import torch
from tiny import COMMAND, FLAGS, run, tiny_run

from gym_gridplan import tetris
from gym_gridplan.baselines import checkpoints, load_agent, runs, train, training
from gym_gridplan.baselines.impala import ImpalaLearner


def steps(folder):
    return [row["step"] for row in runs.read_metrics(folder)]


@pytest.fixture(autouse=True)
def a_row_an_iteration(monkeypatch):
    monkeypatch.setattr(training, "_STEPS_A_ROW", 32)


def test_resuming_continues_everything(tmp_path):
    stopped = tiny_run(tmp_path, total_steps=320, max_minutes=0, anneal_from=0.0)
    assert (stopped.stopped_by, stopped.steps) == ("time", 32)
    with (tmp_path / "metrics.jsonl").open("a") as log:
        log.write('{"step": 64}\n{"step": 9')  # as if it had gone on, and then been killed
    done = train("tetris-easy", out=tmp_path, resume=True)
    assert (done.stopped_by, steps(tmp_path)) == (None, list(range(32, 321, 32)))
    rates = [row["learning_rate"] for row in runs.read_metrics(tmp_path)]
    assert rates == sorted(set(rates), reverse=True)
    assert checkpoints.load(tmp_path)[0]["optimiser.actor.weight/step"] == 10


def test_resuming_refuses_other_settings(tmp_path):
    tiny_run(tmp_path)
    with pytest.raises(ValueError, match="cannot change"):
        train("tetris-easy", out=tmp_path, resume=True, seed=5)
    with pytest.raises(ValueError, match="is a run of tetris-easy"):
        train("sokoban-easy", out=tmp_path, resume=True)
    assert train("tetris-easy", out=tmp_path, resume=True, total_steps=256).steps == 256


def test_resuming_refuses_other_levels_and_foreign_folders(tmp_path):
    tetris.load("easy-test").save(tmp_path / "own.txt")
    tiny_run(tmp_path / "run", levels=str(tmp_path / "own.txt"))
    assert train("tetris-easy", out=tmp_path / "run", resume=True).steps == 128
    tetris.load("easy-test")[:99].save(tmp_path / "own.txt")
    with pytest.raises(ValueError, match="have changed"):
        train("tetris-easy", out=tmp_path / "run", resume=True)
    (tmp_path / "config.json").write_text('{"name": "other"}')
    with pytest.raises(ValueError, match="does not hold a run's settings"):
        train("tetris-easy", out=tmp_path, resume=True)


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    tetris.load("easy-test").save("~/own.txt")
    tiny_run("~/run", levels="~/own.txt")
    assert train("tetris-easy", out="~/run", resume=True).steps == steps("~/run")[-1]
    assert (tmp_path / "run/config.json").exists() and not (tmp_path / "~").exists()


def test_a_loss_that_is_not_finite_keeps_the_last_good_weights(tmp_path, monkeypatch):
    iterate, calls = ImpalaLearner.iterate, []

    def poisoned(learner):
        calls.append(None)
        if len(calls) == 3:
            learner.network.critic.bias.data.fill_(torch.nan)
        return iterate(learner)

    monkeypatch.setattr(ImpalaLearner, "iterate", poisoned)
    with pytest.raises(FloatingPointError, match="last good weights"):
        tiny_run(tmp_path, checkpoint_seconds=0.0)
    tensors, description = checkpoints.load(tmp_path)
    assert description["step"] == 64
    assert all(tensor.isfinite().all() for tensor in tensors.values())


def test_a_full_disk_leaves_the_last_checkpoint(tmp_path, monkeypatch):
    tiny_run(tmp_path)
    before = (tmp_path / checkpoints.LATEST).read_bytes()

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        load_agent(tmp_path).save(tmp_path / checkpoints.LATEST, half=True)
    assert (tmp_path / checkpoints.LATEST).read_bytes() == before
    assert not list(tmp_path.glob(".*"))


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_signal_loses_nothing(name, tmp_path):
    flags = [*FLAGS, "--out", tmp_path, "--total-steps=9000000"]
    with subprocess.Popen([*COMMAND, "train", "tetris-easy", *flags]) as process:
        try:
            while not ((tmp_path / "metrics.jsonl").exists() and steps(tmp_path)):
                assert process.poll() is None
                time.sleep(0.05)
            with pytest.raises(FileExistsError, match="still writing"):
                train("tetris-easy", out=tmp_path, resume=True)
            process.send_signal(getattr(signal, name))
            assert process.wait(60) != 0
        finally:
            process.kill()
    saved = checkpoints.load(tmp_path)[1]["step"]
    assert name == "SIGKILL" or saved == steps(tmp_path)[-1]
    assert train("tetris-easy", out=tmp_path, resume=True, max_minutes=0).steps == saved + 32
    assert steps(tmp_path) == sorted(set(steps(tmp_path)))


WORKER = """
import os, sys, torch
from gym_gridplan.baselines import train
from gym_gridplan.baselines.impala import ImpalaLearner

iterate = ImpalaLearner.iterate
def spy(learner):
    result = iterate(learner)
    state = learner.network.state_dict(), learner.rollout.observations
    torch.save(state, f"rank{os.environ['RANK']}.pt")
    return result
ImpalaLearner.iterate = spy
result = train("tetris-easy", channels=8, num_envs=8, unroll=4, total_steps=256, held_out=0)
assert result.steps == 256 and result.wrote_files == (os.environ["RANK"] == "0")
"""


def test_two_processes_keep_equal_weights_and_one_writes(tmp_path):
    (tmp_path / "worker.py").write_text(WORKER)
    launch = ["--nproc-per-node=2", "--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0"]
    done = run(
        *(sys.executable, "-m", "torch.distributed.run", *launch, "--local-addr=127.0.0.1"),
        "worker.py",
        cwd=tmp_path,
        env=os.environ | {"CUDA_VISIBLE_DEVICES": "", "GLOO_SOCKET_IFNAME": "lo"},
    )
    assert done.returncode == 0, done.stderr
    (first, seen), (second, other) = (torch.load(tmp_path / f"rank{n}.pt") for n in (0, 1))
    assert all(torch.equal(first[name], second[name]) for name in first)
    assert not torch.equal(seen, other)
    (folder,) = (tmp_path / "runs").iterdir()
    assert steps(folder) == sorted(set(steps(folder)))
    assert len(list((folder / "tensorboard").iterdir())) == 1
