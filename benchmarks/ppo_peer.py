# /// script
# dependencies = ["gymnasium[box2d]", "stable-baselines3>=2.7,<3", "torch==2.13.0"]
# ///
"""The peer for `box2d_speed.py`: prints the seconds that Stable-Baselines3's PPO trains until its
greedy policy averages 200 over 32 episodes of LunarLander-v3. The checks are not timed. It gives
up after 250 s, so the figure is a lower bound."""

import sys
import time

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy

ENV, SOLVED, MOST_SECONDS = "LunarLander-v3", 200, 250
# From RL Baselines3 Zoo's hyperparams/ppo.yml.
ZOO_ENVS = 16
ZOO_PPO = {
    "n_steps": 1024,
    "batch_size": 64,
    "gae_lambda": 0.98,
    "gamma": 0.999,
    "n_epochs": 4,
    "ent_coef": 0.01,
}


def seconds_to_solve(seed):
    torch.set_num_threads(1)
    games = make_vec_env(ENV, ZOO_ENVS, seed=seed)
    model = PPO("MlpPolicy", games, seed=seed, device="cpu", **ZOO_PPO)
    checks, spent = make_vec_env(ENV, 16, seed=1000), 0.0
    while spent < MOST_SECONDS:
        began = time.perf_counter()
        model.learn(2 * ZOO_ENVS * ZOO_PPO["n_steps"], reset_num_timesteps=False)
        spent += time.perf_counter() - began
        mean, _ = evaluate_policy(model, checks, 32)
        print(f"PPO: {mean:.0f} after {spent:.0f} s", file=sys.stderr)
        if mean >= SOLVED:
            break
    return spent


if __name__ == "__main__":
    print(seconds_to_solve(int(sys.argv[1])))
