import pytest
import torch

from gym_gridplan.baselines import recipe, train
from gym_gridplan.baselines.impala import ImpalaLearner

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")


def test_graphed_updates_equal_eager_ones():
    learners = []
    for graphs in True, False:
        torch.manual_seed(0)
        config = recipe("tetris-easy", cuda_graphs=graphs, precision="fp32", muon_rate=0.0)
        learners.append(ImpalaLearner(config, torch.device("cuda")))
        learners[-1].start(0)
    for _ in range(8):
        learners[0].actor.collect()
        for learner in learners:
            learner.rollout.take(learners[0].actor.rollout)
            torch.cuda.synchronize()
            with learner.lane.enter():
                learner.learn()
            learner.publish_weights()
    assert learners[0].backward.graph is not None
    assert learners[0].actor.choose.graph is not None
    torch.testing.assert_close(learners[0].terms, learners[1].terms, atol=2e-2, rtol=2e-2)
    graphed, eager = (torch.cat([w.flatten() for w in x.network.parameters()]) for x in learners)
    assert (graphed - eager).norm() < 0.01 * eager.norm()


@pytest.mark.parametrize("lag", [0, 1])
def test_it_learns(lag, tmp_path):
    result = train("tetris-easy", out=tmp_path, device="cuda", lag=lag, total_steps=80_000)
    assert result.metrics["eval_success"] > 0.8
