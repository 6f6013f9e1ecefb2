"""Turns rules that are told in the order of play into the `start`, `step`, `moves` and `terminal` of a game.

Agents count steps. So every choice has its step in a timetable, play idles until then, and an agent gets all
its news just before it chooses. A state is the step and the draws and choices so far.
"""

OVER = "over"


class Play:
    """Replays the draws and choices so far, and stops the rules at the next one."""

    def __init__(self, events):
        self.events = events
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

    def next_event(self, wanted):
        if self.used == len(self.events):
            self.wanted = wanted
            raise StopIteration
        self.used += 1
        return self.events[self.used - 1]


def timetabled(rules):
    """`rules(play)` returns the rewards."""
    choices, slots = {}, {}

    def wait(now, events, p, key):
        step, agent, _, news, _ = choices[events]
        return {"p": p, key: (now, events), "observe": {agent: news} if step == now else {}}

    def reach(now, events, p, key):
        play = Play(events)
        try:
            return [{"p": p, key: OVER, "reward": rules(play)}]
        except StopIteration:
            step, agent, options, _, memory = choices[events] = play.wanted
        if agent is None:
            draws = [(value, chance) for value, chance in options.items() if chance > 0]
            return [one for value, chance in draws for one in reach(now, (*events, value), p * chance, key)]
        if step < now or slots.setdefault(memory, (step, options)) != (step, options):
            raise ValueError(f"The step or the options of this choice give something away: {memory}")
        return [wait(now, events, p, key)]

    def step(state, actions):
        now, events = state
        if not actions:
            return wait(now + 1, events, 1, "next")
        return reach(now + 1, (*events, *actions.values()), 1, "next")

    def moves(state):
        step, agent, options, _, _ = choices[state[1]]
        return {agent: options} if step == state[0] else {}

    return reach(0, (), 1, "state"), step, moves, lambda state: state == OVER
