"""Turns rules that are told in the order of play into the `start`, `step`, `moves` and `terminal` of a game.

Agents count steps. So every choice has its step in a timetable, play idles until then, and an agent gets all
its news just before it chooses. A state is the step and the draws and choices so far.
"""

OVER = "over"


class Play:
    """Replays the draws and choices so far, and stops the rules at the next one."""

    def __init__(self, events, expected):
        self.events = events
        self.expected = expected
        self.records = []
        self.used = 0
        self.news = {}
        self.memory = {}
        self.wanted = None

    def tell(self, agent, word):
        self.news[agent] = [*self.news.get(agent, []), word]

    def draw(self, chances):
        return self.next_event((None, None, chances, None, None))

    def happens(self, chance):
        return self.draw({True: chance, False: 1 - chance})

    def ask(self, step, agent, options):
        news = "_".join(self.news.pop(agent, [])) or None
        memory = (*self.memory.get(agent, (agent,)), news)
        action = self.next_event((step, agent, options, news, memory))
        self.memory[agent] = (*memory, action)
        return action

    def record(self, key, value):
        """`expected(key)` is then the mean of all such values, when every choice is made at random.

        It is known once all plays are, so a value or rewards that use it are given as a function.
        """
        self.records.append((key, value))

    def next_event(self, wanted):
        if self.used == len(self.events):
            self.wanted = wanted
            raise StopIteration
        self.used += 1
        return self.events[self.used - 1]


def resolved(value):
    return value if isinstance(value, (int, float, dict)) else value()


def timetabled(rules):
    """`rules(play)` returns the rewards."""
    tree, rewards, slots, records, means = {}, {}, {}, {}, {}

    def expected(key):
        if key not in means:
            total = sum(weight * resolved(value) for weight, value in records[key])
            means[key] = total / sum(weight for weight, _ in records[key])
        return means[key]

    def grow(now, events, weight):
        play = Play(events, expected)
        try:
            rewards[events] = rules(play)
        except StopIteration:
            step, agent, options, _, memory = tree[events] = play.wanted
            if agent and (step < now or slots.setdefault(memory, (step, options)) != (step, options)):
                raise ValueError(f"This choice's step or options give something away: {memory}") from None
            for option in options:
                chance = 1 / len(options) if agent else options[option]
                if chance > 0:
                    grow(step + 1 if agent else now, (*events, option), weight * chance)
            return
        for key, value in play.records:
            records.setdefault(key, []).append((weight, value))

    def reach(now, events, p, key):
        if events in rewards:
            return [{"p": p, key: OVER, "reward": rewards[events]}]
        step, agent, options, news, _ = tree[events]
        if agent:
            return [{"p": p, key: (now, events), "observe": {agent: news} if step == now else {}}]
        draws = [(value, chance) for value, chance in options.items() if chance > 0]
        return [one for value, chance in draws for one in reach(now, (*events, value), p * chance, key)]

    def step(state, actions):
        return reach(state[0] + 1, (*state[1], *actions.values()), 1, "next")

    def moves(state):
        step, agent, options, _, _ = tree[state[1]]
        return {agent: options} if step == state[0] else {}

    grow(0, (), 1)
    for events in list(rewards):
        rewards[events] = resolved(rewards[events])
    return reach(0, (), 1, "state"), step, moves, lambda state: state == OVER
