# /// script
# dependencies = ["evosax>=0.3", "gymnax>=1.1"]
# ///
"""The peer for `control_speed.py`: evosax with gymnax. gymnax needs an older Gymnasium, so it has
an environment of its own.

evosax_peer.py rate ENV       the best rollout rate over several batch shapes
evosax_peer.py solve CACHE    train until CartPole-v1 is solved, with JAX's cache in CACHE
"""

import os
import sys
import time

os.environ["XLA_FLAGS"] = f"--xla_force_host_platform_device_count={os.cpu_count()}"

import jax
import jax.numpy as jnp
import optax
from evosax.algorithms import Open_ES
from evosax.problems import GymnaxProblem
from evosax.problems.networks import MLP

HIDDEN, POPULATION, STEPS = 40, 100, 500
ACTIONS = {"CartPole-v1": 2, "Acrobot-v1": 3}


def make_problem(env, episodes):
    policy = MLP(layer_sizes=(HIDDEN, ACTIONS[env]), output_fn=lambda x, key: jnp.argmax(x, -1))
    return GymnaxProblem(env, policy, STEPS, episodes, use_normalize_obs=False)


def rate(env):
    """Every computed step counts, also those after an episode's end."""
    key, devices, rates = jax.random.key(0), jax.device_count(), []
    for episodes in (1, 16, 64):
        problem = make_problem(env, episodes)
        state = problem.init(key)
        population = jax.vmap(problem.sample)(jax.random.split(key, POPULATION))

        def fitness(key, weights, state, problem=problem):
            """Only that, so that no trajectory is kept."""
            return problem.eval(key, weights, state)[0]

        variants = [(jax.jit(fitness), population)]
        if POPULATION % devices == 0:
            split = jax.tree.map(lambda w: w.reshape(devices, -1, *w.shape[1:]), population)
            variants.append((jax.pmap(fitness, in_axes=(None, 0, None)), split))
        for rollouts, weights in variants:
            for _ in range(4):
                began = time.perf_counter()
                jax.block_until_ready(rollouts(key, weights, state))
                rates.append(POPULATION * episodes * STEPS / (time.perf_counter() - began))
    print(max(rates))


def solve(cache):
    jax.config.update("jax_compilation_cache_dir", cache)
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
    key, problem = jax.random.key(0), make_problem("CartPole-v1", 1)
    test = make_problem("CartPole-v1", 100)
    first = problem.sample(key)
    strategy = Open_ES(POPULATION, first, optimizer=optax.adam(0.06), std_schedule=lambda _: 0.15)
    settings, scaling = strategy.default_params, problem.init(key)

    @jax.jit
    def generation(key, state):
        ask, play, tell, check = jax.random.split(key, 4)
        population, state = strategy.ask(ask, state, settings)
        fitness = problem.eval(play, population, scaling)[0]
        state, _ = strategy.tell(tell, population, -fitness, state, settings)
        mean = jax.tree.map(lambda w: w[None], strategy.get_mean(state))
        return state, test.eval(check, mean, scaling)[0][0]

    state = strategy.init(key, first, settings)
    for index in range(1000):
        state, score = generation(jax.random.fold_in(key, index), state)
        if score >= 475:
            return
    sys.exit("evosax did not solve CartPole-v1")


if __name__ == "__main__":
    {"rate": rate, "solve": solve}[sys.argv[1]](sys.argv[2])
