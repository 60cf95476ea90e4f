"""Plays the weights that train_walker.py wrote, in Cairn and in MuJoCo, and prints the mean return in each.

Beside what that needs, it needs `pip install "gymnasium[mujoco]"`.
"""

import argparse
import pickle
from collections.abc import Callable
from typing import Any

import gymnasium
import torch
from gymnasium.vector import VectorEnv
from torch import Tensor
from train_walker import Agent, Ant

EPISODES = 64


@torch.no_grad()
def mean_return(env: VectorEnv[Any, Any, Any], agent: Agent, for_env: Callable[[Tensor], Any]) -> float:
    """Of each world's first episode."""
    observation, _ = env.reset(seed=0)
    returns, is_running = torch.zeros(EPISODES), torch.ones(EPISODES, dtype=torch.bool)
    while is_running.any():
        action = agent.actor(torch.as_tensor(observation).float().cpu()).clamp(-1, 1)
        observation, reward, terminated, truncated, _ = env.step(for_env(action))
        returns += torch.as_tensor(reward).cpu() * is_running
        is_running &= ~torch.as_tensor(terminated | truncated).cpu()
    return returns.mean().item()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", help="the file that train_walker.py wrote")
    weights = parser.parse_args().weights
    agent = Agent()
    try:
        agent.load_state_dict(torch.load(weights, weights_only=True))
    except OSError as error:
        parser.error(f"{weights}: cannot be read: {error.strerror}")
    except (pickle.UnpicklingError, EOFError, LookupError, RuntimeError, TypeError):
        parser.error(f"{weights}: is damaged, or is not from train_walker.py; train again")
    torch.manual_seed(0)
    print(f"Cairn: {mean_return(Ant(EPISODES), agent, lambda action: action):.0f}")
    mujoco_ant = gymnasium.make_vec("Ant-v5", EPISODES, include_cfrc_ext_in_observation=False, contact_cost_weight=0)
    print(f"MuJoCo: {mean_return(mujoco_ant, agent, Tensor.numpy):.0f}")
