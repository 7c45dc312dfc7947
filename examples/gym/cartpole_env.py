"""A Gymnasium environment over `lsd serve --example cartpole`.

Run this file to check it and to balance the pole; lsd must be on the PATH.
"""

import json
import subprocess

import gymnasium as gym
import numpy as np

OBSERVE = {"world": "physics.joints"}  # track, then pivot


class CartPole(gym.Env):
    metadata = {"render_modes": []}
    action_space = gym.spaces.Discrete(2)  # push left, push right

    def __init__(self, trace=None):
        bound = np.array([4.8, 100, 0.42, 100], dtype=np.float32)
        self.observation_space = gym.spaces.Box(-bound, bound)
        command = ["lsd", "serve", "--example", "cartpole"] + (["-o", trace] if trace else [])
        self.lsd = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(self, **request):
        print(json.dumps(request), file=self.lsd.stdin, flush=True)
        reply = json.loads(self.lsd.stdout.readline())
        if not reply["ok"]:
            raise RuntimeError(reply)
        return reply

    def push(self, newtons):
        reply = self.ask(op="step", seats={"0": {"push": newtons}}, observe=OBSERVE)
        track, pivot = reply["world"]["physics.joints"]
        state = [track["position"], track["speed"], pivot["position"], pivot["speed"]]
        return np.array(state, dtype=np.float32), {"state_hash": reply["state_hash"]}

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.ask(op="reset")
        nudge = [self.np_random.uniform(-0.005, 0.005), 0, 0]
        self.ask(op="command", name="physics.impulse", payload={"object": "pole", "impulse": nudge})
        return self.push(0)

    def step(self, action):
        state, info = self.push(10 if action else -10)
        fallen = bool(abs(state[0]) > 2.4 or abs(state[2]) > 0.21)
        return state, 1.0, fallen, False, info

    def close(self):
        self.lsd.stdin.close()  # which ends the trace
        self.lsd.wait()
        self.lsd.stdout.close()


gym.register("lsd/CartPole-v0", entry_point=CartPole, max_episode_steps=500)

if __name__ == "__main__":
    from gymnasium.utils.env_checker import check_env

    with gym.make("lsd/CartPole-v0") as env:
        check_env(env.unwrapped)

    with gym.make("lsd/CartPole-v0", trace="cartpole.lsdt") as env:
        state, _ = env.reset(seed=1)
        steps, fallen, timed_out = 0, False, False
        while not (fallen or timed_out):
            lean = state @ [0.05, 0.15, 1, 0.3]
            state, _, fallen, timed_out, _ = env.step(int(lean > 0))
            steps += 1
    print(f"check_env passed; the pole stayed up for {steps} steps")
