"""Teaches Gymnasium's ant to walk, with PPO. Observations, actions and resets all stay on the device.

It needs `pip install ".[mjcf,gymnasium]" torch`. The same arguments give the same weights.
"""

import argparse
import os
import time
from importlib.resources import files
from pathlib import Path

import torch
from gymnasium.spaces import Box
from torch import Tensor, nn

import cairn
from cairn.vector_env import BatchEnv

OBSERVATIONS, ACTIONS = 27, 8
HORIZON, EPOCHS, MINIBATCHES = 16, 4, 4
DISCOUNT, TRACE_DECAY, CLIP = 0.97, 0.95, 0.2
TOP_SPEED = 1.8


class Ant(BatchEnv):
    """Gymnasium's Ant-v5, without contact forces in its observations or its reward."""

    def __init__(self, worlds: int) -> None:
        scene = cairn.import_mjcf(str(files("gymnasium") / "envs/mujoco/assets/ant.xml")).scene
        batch = cairn.Batch()
        batch.add_worlds(scene, worlds)
        spaces = Box(-torch.inf, torch.inf, (OBSERVATIONS,)), Box(-1, 1, (ACTIONS,))
        super().__init__(batch, *spaces, time_step=scene.time_step, frame_skip=5, convert=torch.from_dlpack)
        self.first_angles, self.first_root = self.read("joint_positions", "root_states")
        self.device = self.first_root.device

    def start_episodes(self, mask: Tensor | None) -> None:
        angles = self.first_angles + 0.2 * (torch.rand_like(self.first_angles) - 0.5)
        self.batch.reset(mask, joint_positions=angles, root_states=self.first_root)

    def act(self, actions: Tensor) -> None:
        self.batch.set(controls=actions)

    def observation(self) -> Tensor:
        """In MuJoCo's terms: z is up, a rotation is (w, x, y, z), and the spin is along the torso's own axes."""
        angles, speeds, roots = self.read("joint_positions", "joint_speeds", "root_states")
        _, height, _, x, y, z, w, forward, upward, rightward = roots[:, 0, :10].unbind(1)
        axis, spin = roots[:, 0, 3:6], roots[:, 0, 10:]
        own_spin = spin + 2 * torch.linalg.cross(axis, torch.linalg.cross(axis, spin) - w[:, None] * spin)
        rotation = torch.stack([w - x, w + x, y - z, y + z], 1) * 0.5**0.5
        velocity = torch.stack([forward, -rightward, upward], 1)
        return torch.cat([height[:, None], rotation, angles, velocity, own_spin, speeds], 1)

    def outcome(self, actions: Tensor, observation: Tensor) -> tuple[Tensor, Tensor]:
        height, forward_speed = observation[:, 0], observation[:, 13]
        is_healthy = (height > 0.2) & (height < 1)
        return forward_speed + is_healthy - 0.5 * actions.square().sum(1), ~is_healthy


class RoughAnt(Ant):
    """What it trains on. A steady gait that stands any of these floors and shoves works in another engine too."""

    def __init__(self, worlds: int) -> None:
        super().__init__(worlds)
        bodies = self.batch.layout().bodies
        self.batch.set(frictions=0.5 + torch.rand(worlds, 1, device=self.device).repeat(1, bodies))
        self.shoves = torch.zeros(worlds * bodies, 6, device=self.device)

    def act(self, actions: Tensor) -> None:
        super().act(actions)
        self.shoves[:, :3].normal_(0, 3)
        self.batch.all().apply_forces(self.shoves)

    def outcome(self, actions: Tensor, observation: Tensor) -> tuple[Tensor, Tensor]:
        reward, has_fallen = super().outcome(actions, observation)
        too_fast = (observation[:, 13] - TOP_SPEED).relu()
        tilt = observation[:, 2:4].square().sum(1)
        unsteadiness = observation[:, 15].square() + 0.1 * observation[:, 16:18].square().sum(1) + 10 * tilt
        return reward - 1.5 * too_fast - 0.2 * unsteadiness, has_fallen | (observation[:, 0] > 0.85)


def network(outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(OBSERVATIONS, 128), nn.ELU(), nn.Linear(128, 128), nn.ELU(), nn.Linear(128, outputs))


class Agent(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.actor, self.critic = network(ACTIONS), network(1)
        self.log_spread = nn.Parameter(torch.full((ACTIONS,), -1.0))

    def log_likelihood(self, observations: Tensor, actions: Tensor) -> Tensor:
        """Less a constant."""
        noise = (actions - self.actor(observations)) / self.log_spread.exp()
        return -(noise.square() / 2 + self.log_spread).sum(-1)

    def value(self, observations: Tensor) -> Tensor:
        return self.critic(observations)[..., 0] / (1 - DISCOUNT)


@torch.no_grad()
def gather(env: Ant, agent: Agent, observation: Tensor) -> tuple[Tensor, list[Tensor], float]:
    """Plays HORIZON steps. Returns the next observation, the samples to learn from, and the mean reward."""
    steps = []
    for _ in range(HORIZON):
        action = agent.actor(observation)
        action += agent.log_spread.exp() * torch.randn_like(action)
        following, reward, terminated, truncated, info = env.step(action.clamp(-1, 1))
        steps.append((observation, action, reward, info["final_obs"], terminated, terminated | truncated))
        observation = following
    observations, actions, rewards, outcomes, terminations, ends = map(torch.stack, zip(*steps, strict=True))
    values = agent.value(observations)
    advantages = rewards + DISCOUNT * agent.value(outcomes) * ~terminations - values
    for step in reversed(range(HORIZON - 1)):
        advantages[step] += DISCOUNT * TRACE_DECAY * advantages[step + 1] * ~ends[step]
    scaled = (advantages - advantages.mean()) / advantages.std()
    samples = observations, actions, agent.log_likelihood(observations, actions), scaled, values + advantages
    return observation, [each.flatten(0, 1) for each in samples], rewards.mean().item()


def improve(agent: Agent, optimiser: torch.optim.Optimizer, samples: list[Tensor]) -> None:
    for _ in range(EPOCHS):
        for chosen in torch.randperm(len(samples[0]), device=samples[0].device).chunk(MINIBATCHES):
            observations, actions, old_likelihood, advantages, returns = (each[chosen] for each in samples)
            ratio = (agent.log_likelihood(observations, actions) - old_likelihood).exp()
            gain = torch.minimum(ratio * advantages, ratio.clamp(1 - CLIP, 1 + CLIP) * advantages)
            value_error = (agent.value(observations) - returns) * (1 - DISCOUNT)
            optimiser.zero_grad()
            (value_error.square() - gain).mean().backward()
            nn.utils.clip_grad_norm_(agent.parameters(), 1)
            optimiser.step()


def train(worlds: int, rounds: int, seed: int) -> Agent:
    os.environ["CUBLAS_WORKSPACE_CONFIG"] = ":4096:8"  # which cuBLAS needs to repeat its results
    torch.use_deterministic_algorithms(True)
    torch.manual_seed(seed)
    began = time.monotonic()
    env = RoughAnt(worlds)
    agent = Agent().to(env.device)
    optimiser = torch.optim.Adam(agent.parameters(), 1e-3)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.1, rounds)
    observation, _ = env.reset()
    print("seconds,steps,reward")
    for done in range(1, rounds + 1):
        observation, samples, reward = gather(env, agent, observation)
        improve(agent, optimiser, samples)
        schedule.step()
        print(f"{time.monotonic() - began:.1f},{done * HORIZON * worlds},{reward:.3f}", flush=True)
    return agent


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", type=Path, help="the file to write")
    parser.add_argument("--worlds", type=int, default=4096)
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if min(options.worlds, options.rounds) < 1:
        parser.error("--worlds and --rounds must be at least 1")
    if options.weights.is_dir() or not os.access(options.weights.parent, os.W_OK):
        parser.error(f"{options.weights}: cannot be written; name a file in a folder that exists")
    torch.save(train(options.worlds, options.rounds, options.seed).cpu().state_dict(), options.weights)
