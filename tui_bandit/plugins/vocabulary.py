"""The names that programs give to the parts of an agent, as patterns for names in snake case."""

import re

_ARM = r"(arm|action|act|bandit|machine|lever|choice|option|slot)"

CHOOSE_METHOD = (
    rf"(choose|chose|select|pick|decide|recommend)(_\w+)?|(get|take|give|next|make|sample|pull|play|draw)_(\w+_)?"
    rf"({_ARM}|pull|decision|move)(_index|_idx)?|act|action|agent_step|(action|arm)_selection"
)
# Used only if no method matches `CHOOSE_METHOD`.
POSSIBLE_CHOOSE_METHOD = r"\w*(policy|greedy|ucb|action|arm|choice|predict|sample|pull|play|draw|step|run|call)\w*"
LEARN_METHOD = r"\w*(update|learn|observ|reward|feedback|train|fit|record|receive|tell)\w*|agent_step"
ANY_PUBLIC_METHOD = r"(?!reset|init|plot|print|show|get_name|str$|repr$|copy)\w+"
STEP_METHOD = r"\w*(run|step|play|train|simulat|solve|learn|experiment|pull|trial|iterate|episode|fit|perform)\w*"
INITIALIZE_METHOD = (
    rf"initiali[sz]e\w*|init|agent_init|setup|reset|start_game|start|(init|set)_(agent|env|environment|{_ARM}s?)"
)
# Used only for a method that takes the arm count or the environment, if the constructor takes neither.
POSSIBLE_INITIALIZE_METHOD = (
    r"(init|set|setup|reset|start|prepare|configure|attach|bind|register|connect|assign)(_\w+)?"
)
# It gives the arm to report at the end of a run, or one branch of a choice.
REPORT_METHOD = r"\w*(best|optimal)\w*|((get|select|choose|pick)_)?(greedy|random)_(arm|action)"

ARM_COUNT = (
    rf"k|n|(k|n|nb|no|nr|num|number|total)_?(of_)?{_ARM}s?|k_?armed|{_ARM}s?_(count|num|number|size|dim|n)"
    r"|action_space_size|size_(of_)?action_space|n_?a|size"
)
ARM_COLLECTION = rf"(slot_|available_|possible_)?{_ARM}s|{_ARM}s?_(list|space|set)"
ARM_IDENTIFIER = rf"(\w+_)?(id|idx|index|name|label)|({_ARM}_)?(num|number)"
ARM_CLASS = rf"(\w+_)?(arm|machine|lever)|{_ARM}"
ENVIRONMENT = r"(\w+_)?(env|environment|bandit|mab|testbed|test_bed|problem|casino|game|machine|task)"
AGENT = r"(\w+_)?(agent|solver|algorithm|algo|learner)s?(_\w+)?"
PROBLEM_COUNT = r"\w*bandits?\w*"  # Beside another count, it is the number of problems in a testbed.
COMPONENT = r"\w*(policy|strategy|selector|estimator|schedule)"
TRUE_VALUE_LIST = r"(true|real)_\w+|q_?(star|true)s?|(\w+_)?(means|mus|sigmas|stds|probs|probas|probabilities)"
GENERATOR = r"(\w+_)?(rng|generator)|rand|random|gen|prng|np_random"
SEED = r"(\w+_)?seed|random_state"
SETTINGS = r"(agent_)?(init_)?(hyper_?|h)?(info|args|config|conf|cfg|params|parameters|settings|param_dict)(_dict)?"
ARM = rf"(\w+_)?{_ARM}(_(index|idx|id|taken|chosen|pulled|selected|played|t|num|number))?|a|a_?t|i|k|j|idx|index"
REWARD = r"\w*(reward|rwd|payoff|payout)\w*|r|r_?t|rew|outcome|result|feedback|success|win|value|x|gain"
STEP_NUMBER = (
    r"t|(current_|cur_|t_?)?(time|step|time_?step|round|iter|iteration|trial|episode)(_(num|number|index|idx))?"
)
# Only for a required argument of a choosing method. `n` and `i` count only in one that may compute a confidence bound.
STEP_COUNTER = r"((total|step|pull|play)_)?(count|counter)|total_(counts|pulls|plays)"
BOUND_STEP_COUNTER = r"n|i"
LOGARITHM = r"log(2|10|1p)?"
HISTORY = r"(\w+_)?history"
HISTORY_ARM_KEY = rf"{ARM}|selection|selected|chosen|decision"
BATCH_SIZE = r"(n|nb|num)_?(envs|runs|problems)|batch_size"
REWARD_TABLE = r"rewards|reward_(vector|list|array)"
STEP_COUNT = (
    r"((n|nb|num|number|max|total|time)_?(of_)?)?(steps?|time_?steps|rounds|iters?|iterations|trials|plays|pulls"
    r"|episodes|epochs|horizon)|(step|round|trial)_count|t|n"
)
HORIZON = r"horizon|(n|nb|num|max)_?(steps|time_?steps|rounds|iterations|trials|plays)"
OBSERVATION = r"(\w+_)?(state|obs|observation|context)s?|s|done|terminated|truncated|info"
QUANTITY = r"(n|num|nb)_\w+"
INTEGER_SETTING = rf"{STEP_COUNT}|m|{QUANTITY}|\w*(window|size|count|length|budget)\w*"

EPSILON = r"e|eps\w*|\w*_eps(ilon)?|ε|e_prob|explor\w*_(rate|prob\w*)"
STEP_SIZE = r"alpha|α|step_?size|lr|learning_rate"
BONUS_WEIGHT = r"c|ucb_(c|param)|confidence\w*|explor\w*_(param|constant|coef|factor|weight)\w*"
INITIAL_VALUE = r"q_?[01]|(init|optimis)\w*|q_init\w*"
EMPTY_TABLE = r"(\w+_)?(counts|values)|q"
PER_ARM_SETTING = r"(\w+_)?(counts|priors?|weights)"
TEMPERATURE = r"tau|temp|temperature"

ESTIMATES = r"(\w+_)?(q|qs|qa|v|values?|vals?|means?|mu|avgs?|avrg|averages?|est|estim\w+|expected|table)(_\w+)?"
NOT_ESTIMATES = r"\w*(true|real|ucb|bound|init|hist|sum|total|prior|count|var|std)\w*|(?!estim|expected)\w*star\w*"
COUNTS = r"(\w+_)?(n|ns|na|k|counts?|counter|pulls|plays|draws|visits|times|taken|tries|trials)(_\w+)?"
PREFERENCES = r"(\w+_)?(h|hs|prefs?|preferences?|logits)(_\w+)?"
TRUE_VALUES = r"\w*(true|star|prob|mean|mu|value|theta|rate|reward)\w*|q|p"
ARM_TRUE_VALUE = r"\w*(true|star)\w*|p|prob|probability"  # An arm object's `mean` may be its estimate.
TRUE_VALUE_GETTER = r"\w*(true|star|expected|mean|value|prob)\w*"  # No pull, even with "reward" in its name.
BEST_ARM = r"\w*(best|opt|max|regret)\w*"
PULL_METHOD = r"\w*(pull|play|step|reward|sample|draw|act|spin|bandit|interact|generate|result|use|trigger)\w*"
ARM_PULL_METHOD = r"\w*(pull|play|reward|spin|interact)\w*"  # An arm object's `sample` may draw from a posterior.
PULL_FUNCTION = rf"{ARM_PULL_METHOD}|step|sample|draw|bandit"
REWARD_VARIABLE = r"\w*(reward|rwd|payoff|payout)\w*|r|r_?t|rew"
REWARD_GETTER = r"(get_|observe_|read_|receive_)?(last_)?reward"
REWARD_FIELD = r"reward|rwd|rew|r|payoff|payout"
NOISE = r"\w*noise\w*"
RANDOM_DRAW = r"(standard_)?normal|normalvariate|gauss|randn?|random(_sample)?|uniform|binomial|bernoulli|rvs|choices?"
SIDE_EFFECT = r"\w*(update|reset|rand|rng|sampl|plot|plt|print|show|save|append|pull|reward|step|run)\w*"
EXPLORATION_DRAW = r"random|rand|randint|randrange|uniform|choice|integers|binomial"
MAXIMIZATION = r"\w*(max|sort|best|greedy)\w*"
SCHEDULE_METHOD = r"\w*(decay|anneal)\w*|(update|reduce|decrease)_(eps|epsilon|temperature)"
COUNT_METHOD = r"\w*(update|incr|count|add|record)\w*"
OUTPUT_METHOD = r"\w*(plot|show|print|save|render|display|report|visuali[sz]e|graph|reset)\w*|init\w*"

# Required arguments that are no hyperparameters.
LABEL = r"(\w+_)?(name|label|title|description|desc|tag|colou?r)|name_\w+"
ALGORITHM_NAME = r"(policy|strategy|method|algo|algorithm|mode|type)_\w+"  # It selects behavior, unlike a label.
OUTPUT_FLAG = r"(\w+_)?(verbose|verbosity|debug|plot|render|show|display|print|logging|progress)(_\w+)?"
RECORDER = r"(\w+_)?(logger|writer|stats|statistics|recorder|tracker|monitor|metrics)"
EVALUATION = (
    r"(agent_|run_)?id|(\w+_)?regret|(is_|was_|true_)?(optimal|best|opt)(_(arm|action|bandit|index|idx|choice))*"
)
RUN_COUNT = r"((n|nb|num|number)_?(of_)?)?(runs|exps|experiments|simulations|sims|repeats|repetitions)"


def matches_name(pattern: str, name: str) -> bool:
    """Return whether `name`, converted to snake case and without outer underscores, matches all of `pattern`."""
    name = re.sub(r"^_[A-Za-z]\w*?__(?=[A-Za-z])", "", name)  # Python stores `__name` as `_Class__name`.
    snake_case_name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower().strip("_")
    return re.fullmatch(pattern, snake_case_name) is not None
