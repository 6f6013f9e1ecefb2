"""The lines of single cells of a game, by which the readers' records of places are checked."""

from posg_sim.game.source_map import SourceMap


class CellLines(SourceMap):
    def sees(self, agent):
        return self._lines([("agents", self._tables.agents[agent], "sees")])

    def moves(self, state, agent=None):
        """Who moves in the state, or what this agent may do there."""
        mover = () if agent is None else (self._tables.agents[agent],)
        return self._lines([("moves", self._tables.states[state], *mover)])

    def distribution(self, row):
        """The chances of the row's outcomes, apart from any with which observations are then drawn."""
        return self._lines(self._chances(row))

    def next_state(self, outcome):
        return self._lines([self.effect(self.entry(outcome)[0], "next")])

    def reward(self, outcome, agent):
        return self._lines([self.effect(self.entry(outcome)[0], "reward", self._tables.agents[agent])])

    def observation(self, outcome, agent):
        """The agent's observation, or the distribution that it is drawn from. `sees` is apart."""
        return self._lines([self.effect(self.entry(outcome)[0], "observe", self._tables.agents[agent])])

    def observes(self, outcome, agent):
        """Whether the outcome gives the agent an observation, beside what it `sees`."""
        return bool(self.observed(self.entry(outcome)[0], self._tables.agents[agent]))
