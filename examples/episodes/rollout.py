"""Three episodes of Gymnasium's Humanoid-v5 under a fixed policy. Record makes a golden of each."""

from pathlib import Path

import gymnasium as gym
import numpy as np

import lsdsim.gym

here = Path(__file__).parent

env = gym.make("Humanoid-v5")
env = lsdsim.gym.Record(env, here / "golden/episode-{episode}.lsdt", scene=here / "scene.yaml")

weights = np.random.default_rng(0).normal(scale=0.05, size=(17, 45))  # from the joints' positions and speeds to the motors

with env:
    for seed in (11, 12, 13):
        observation, _ = env.reset(seed=seed)
        steps, total, done = 0, 0.0, False
        while not done:
            action = 0.4 * np.tanh(weights @ observation[:45])
            observation, reward, terminated, truncated, _ = env.step(action)
            steps += 1
            total += float(reward)
            done = terminated or truncated
        print(f"seed {seed}: {steps} steps, return {total:.3f}")
