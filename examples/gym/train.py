"""Learn to balance the pole of scene.yaml with the cross-entropy method, and keep one episode as a trace.

The policy is linear. Each generation tries one set of weights in each world, and fits a normal distribution to the best.
"""

from pathlib import Path

import numpy as np
import numpy.typing as npt

from lsdsim.gym import VectorEnv

Floats = npt.NDArray[np.float64]

WORLDS, ELITE, GENERATIONS = 64, 8, 30
RANDOMIZE = {"physics/pole.mass": (0.05, 0.2), "physics/pole.angular_velocity.y": (-1, 1)}


def play(envs: VectorEnv, weights: Floats, seed: int) -> tuple[Floats, npt.NDArray[np.bool_]]:
    """Play one episode in each world, with its row of weights. Return the returns, and where the pole stayed up."""
    observations, _ = envs.reset(seed=seed)
    returns, playing, fell = np.zeros(WORLDS), np.ones(WORLDS, bool), np.zeros(WORLDS, bool)
    while playing.any():
        pushes = 10 * (weights * observations).sum(axis=1, keepdims=True)
        observations, rewards, terminated, truncated, _ = envs.step(pushes)
        returns += rewards * playing
        fell |= terminated & playing
        playing &= ~(terminated | truncated)
    return returns, ~fell


def main() -> None:
    random = np.random.default_rng(0)
    with VectorEnv(Path(__file__).with_name("scene.yaml"), WORLDS, randomize=RANDOMIZE) as envs:
        mean, spread = np.zeros(len(envs.observation_names)), np.ones(len(envs.observation_names))
        for generation in range(GENERATIONS):
            weights = random.normal(mean, spread, (WORLDS, len(mean)))
            returns, stayed_up = play(envs, weights, seed=generation * WORLDS)
            elite = weights[np.argsort(returns)[-ELITE:]]
            mean, spread = elite.mean(axis=0), elite.std(axis=0) + 0.05
            print(f"generation {generation}: mean return {returns.mean():.0f}")
            if stayed_up.mean() > 0.75:
                break
        _, stayed_up = play(envs, np.tile(mean, (WORLDS, 1)), seed=GENERATIONS * WORLDS)
        print(f"the pole stayed up for 10 s in {stayed_up.sum()} of {WORLDS} new episodes")
        envs.save_trace("balanced.lsdt")


if __name__ == "__main__":
    main()
