"""One greedy agent with a step size of 1/2, in programs that pull by themselves. All of them make the same choices."""

_TABLES = "Q = np.zeros({0}); N = np.zeros({0})"
_OWN_TABLES = "self.Q = np.zeros({0}); self.N = np.zeros({0})"
_OWN_UPDATE = "self.N[a] += 1; self.Q[a] += (reward - self.Q[a]) / 2"

TESTBED = """
class Testbed:
    def __init__(self, k=10):
        self.k = k; self.q = np.random.randn(k)
    def pull(self, arm):
        return np.random.normal(self.q[arm], 1)
"""
LOCAL_TABLES = f"""
class Student:
    def __init__(self, bandit):
        self.bandit = bandit
    def solve(self, steps):
        {_TABLES.format("self.bandit.k")}
        for t in range(steps):
            a = np.argmax(Q)
            reward = self.bandit.pull(a)
            N[a] += 1; Q[a] += (reward - Q[a]) / 2
        raise SystemExit("the code after the loop was reached")
"""
ARM_CLASS = """
class Lever:
    def __init__(self, mean):
        self.mean = mean; self.value = 0.0; self.count = 0
    def pull(self):
        payout = self.mean + np.random.randn()
        self.count += 1; self.value += (payout - self.value) / 2
        return payout
"""


def create_loop(pull, setup="pass", parameters="k", prefix="", loop="for t in range(steps):"):
    """Return a program whose loop assigns `reward` in the statement `pull`."""
    return f"""{prefix}
class Student:
    def __init__(self, {parameters}):
        {setup}
        {_OWN_TABLES.format("k")}
    def select_arm(self):
        return np.argmax(self.Q)
    def run(self, steps):
        {loop}
            a = self.select_arm()
            {pull}
            {_OWN_UPDATE}
"""


_TRUE_VALUES = "self.q = np.random.randn(k)"
_GLOBAL_FUNCTION = "q = np.random.randn(10)\ndef bandit(i):\n    return q[i] + np.random.randn()"
_BERNOULLI_FUNCTION = "def spin(p, a):\n    if np.random.rand() < p[a]:\n        return 1\n    return 0"

LOOP_PROGRAMS = {
    "local tables": LOCAL_TABLES,
    "unknown method name": LOCAL_TABLES.replace("solve(self, steps)", "lancer(self, tirages)").replace(
        "range(steps)", "range(tirages)"
    ),
    "environment passed to the loop": LOCAL_TABLES.replace(
        "def __init__(self, bandit):\n        self.bandit = bandit", ""
    )
    .replace("self, steps", "self, world, steps")
    .replace("self.bandit", "world"),
    "unknown members of the environment": LOCAL_TABLES.replace(".k", ".width").replace(".pull", ".yank"),
    "count before the pull": LOCAL_TABLES.replace("N[a] += 1; ", "").replace("reward = ", "N[a] += 1; reward = "),
    "loop over runs": create_loop("reward = self.env.pull(a)", "self.env = env; k = env.k", "env").replace(
        "steps):\n        for t in range(steps)", "n_runs, steps):\n        for _, t in np.ndindex(n_runs, steps)"
    ),
    "progress bar": create_loop(
        "reward = bandit(a)", prefix=f"from tqdm import tqdm\n{_GLOBAL_FUNCTION}", loop="for t in tqdm(range(steps)):"
    ),
    "endless loop": create_loop("reward = bandit(a)", prefix=_GLOBAL_FUNCTION, loop="while True:"),
    "global function": create_loop("reward = bandit(a)", prefix=_GLOBAL_FUNCTION),
    "global function of the mean": create_loop(
        "reward = noisy(self.q[a])", _TRUE_VALUES, prefix="def noisy(m):\n    return np.random.normal(m)"
    ),
    "Bernoulli function": create_loop("reward = spin(self.q, a)", _TRUE_VALUES, prefix=_BERNOULLI_FUNCTION),
    "passed function": create_loop("reward = self.f(a)", "self.f = sample_fn", "k, sample_fn"),
    "global environment": create_loop("reward = env.pull(a)", prefix=f"{TESTBED}env = Testbed()"),
    "environment under the main guard": create_loop("reward = env.pull(a)", prefix=TESTBED)
    + "if __name__ == '__main__':\n    env = Testbed()\n    Student(10).run(1 / 0)\n",
    "constructed environment": create_loop("reward = self.env.pull(a)", "self.env = Testbed(k)", prefix=TESTBED),
    "environment that returns a tuple": create_loop(
        "_, reward, best = self.env.pull(a)",
        "self.env = Testbed(k)",
        prefix=TESTBED.replace("return np.random.normal(self.q[arm], 1)", "return 0, np.random.normal(self.q[arm]), 1"),
    ),
    "inline draw": create_loop("reward = np.random.normal(self.q[a], 1)", _TRUE_VALUES),
    "inline draw with separate noise": create_loop("z = np.random.randn(); reward = self.q[a] + z", _TRUE_VALUES),
    "inline draw after a drift": create_loop(
        "for i in range(10): self.q[i] = self.q[i] + np.random.randn()\n            r = np.random.normal(self.q[a])"
        "; reward = r",
        _TRUE_VALUES,
    ),
    "true values as an argument": create_loop(
        "reward = np.random.normal(self.v[a])", "self.v = centers; k = len(centers)", "centers"
    ),
    "precomputed rewards": create_loop("reward = self.draws[t, a]", "self.draws = np.random.randn(99, k)"),
    "arms numbered from 1": create_loop(
        "reward = bandit(a + 1)", prefix="def bandit(i):\n    return np.random.normal(i)"
    ),
    "draw in the learning method": f"""
class Student:
    def __init__(self, k_arm=10):
        {_OWN_TABLES.format("k_arm")}; self.q_true = np.random.randn(k_arm)
    def act(self):
        return np.argmax(self.Q)
    def step(self, a):
        reward = np.random.randn() + self.q_true[a]
        {_OWN_UPDATE}
        return reward
""",
    "statistics in constructed arms": f"""{ARM_CLASS}
class Student:
    def __init__(self, k):
        self.levers = [Lever(np.random.randn()) for _ in range(k)]
    def play(self):
        for _ in range(1000):
            max(self.levers, key=lambda lever: lever.value).pull()
""",
    "statistics in passed arms": f"""{ARM_CLASS}
class Student:
    def __init__(self, levers):
        self.levers = levers
    def play(self, rounds):
        for _ in range(rounds):
            self.levers[np.argmax([lever.value for lever in self.levers])].pull()
""",
    "statistics in the environment": f"""
class Casino:
    def __init__(self, means):
        self.means = means; {_OWN_TABLES.format("len(means)")}
    def pull(self, a):
        reward = np.random.normal(self.means[a])
        {_OWN_UPDATE}
        return reward
class Student:
    def select_arm(self, casino):
        return np.argmax(casino.Q)
""",
    "true value beside the pull": create_loop(
        "reward = self.env.pull(a); regret = self.env.get_expected_reward(a)", "self.env = env; k = env.k", "env"
    ),
    "loop in the constructor": LOCAL_TABLES.replace("bandit):", "bandit, steps=20):").replace(
        "    def solve(self, steps):\n", ""
    ),
    "generator": create_loop("reward = np.random.normal(self.q[a]); yield a", _TRUE_VALUES),
    "update without arguments": f"""{_GLOBAL_FUNCTION}
class Student:
    def __init__(self, k):
        {_OWN_TABLES.format("k")}
    def act(self):
        self.a = np.argmax(self.Q); self.r = bandit(self.a)
    def update(self):
        a = self.a; reward = self.r
        {_OWN_UPDATE}
""",
    "pulls in the constructor": f"""
class Student:
    def __init__(self, env):
        self.env = env; {_OWN_TABLES.format("env.k")}
        self.step()
    def step(self):
        a = np.argmax(self.Q)
        reward = self.env.pull(a)
        {_OWN_UPDATE}
""",
}
