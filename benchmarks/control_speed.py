"""Classic-control training against evosax with gymnax, in one run.

uv run benchmarks/control_speed.py
"""

import os
import subprocess
import tempfile
import time

from common import best_training_rate, peer, print_machine, train

SHAPE = "--set", "hidden=40", "--set", "population=100", "--set", "test_episodes=0"


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def main():
    print_machine()
    command = peer("evosax_peer.py")

    def evosax(*words):
        return subprocess.check_output([*command, *words], text=True)

    for env in "CartPole-v1", "Acrobot-v1":
        theirs = float(evosax("rate", env))
        ours = best_training_rate("gym", "--env", env, "--seconds", 3, *SHAPE)
        print(
            f"{env}: whole training {ours / 1e6:.1f} M steps/s, "
            f"evosax's rollouts {theirs / 1e6:.1f}, {ours / theirs:.1f}×"
        )
    with tempfile.TemporaryDirectory() as cache:
        empty_cache = os.environ | {"XDG_CACHE_HOME": cache}
        for state in "cold", "cached", "cached":
            words = "gym", "--env", "CartPole-v1", "--target", 475, *SHAPE
            ours = seconds(lambda words=words: train(*words, env=empty_cache))
            theirs = seconds(lambda: evosax("solve", cache))
            print(
                f"process start to CartPole-v1 solved, {state}: {ours:.1f} s, "
                f"evosax {theirs:.1f} s, {theirs / ours:.1f}×"
            )


if __name__ == "__main__":
    main()
