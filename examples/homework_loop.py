"""An ε-greedy agent that pulls in its own loop, for `tui-bandit --agent examples/homework_loop.py`."""

import numpy as np

rng = np.random.default_rng()
q_star = rng.normal(size=10)


def bandit(action):
    return rng.normal(q_star[action], 1)


class EpsilonGreedy:
    def __init__(self, k, epsilon=0.1):
        self.k = k
        self.epsilon = epsilon

    def select_action(self, Q):
        if rng.random() < self.epsilon:
            return rng.integers(self.k)
        return rng.choice(np.flatnonzero(Q.max() == Q))

    def run(self, steps):
        Q = np.zeros(self.k)
        N = np.zeros(self.k)
        for _ in range(steps):
            action = self.select_action(Q)
            reward = bandit(action)
            N[action] += 1
            Q[action] += (reward - Q[action]) / N[action]
        return Q


if __name__ == "__main__":
    print(EpsilonGreedy(10).run(1000))
