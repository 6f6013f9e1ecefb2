"""A policy as a table over information sets: how it is looked up, fitted to a game, stored and shown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np

from posg_envs.tables import Tables
from posg_sim.base.errors import InputError
from posg_sim.extensive.infosets import InformationSets, NamedInfosets, Turn
from posg_sim.extensive.listings import Listing
from posg_sim.formats.openspiel.reading import origin_of
from posg_sim.solving import packed_files, policy_files
from posg_sim.solving.games import Rules, infosets_of
from posg_sim.solving.openspiel_origins import in_origin
from posg_solvers.sequence_form.form import Profile, Vector

_NEGLIGIBLE = 5e-5  # prints as 0 to four places

# In information sets.
_MOST_RECALLED = 20_000  # `Recall` answers sooner than a `Listing`, but takes far longer to make
_MOST_LISTED = 1_000_000  # in a file with a line for each, which then nears `POLICY_BYTES`
_MOST_LISTED_WITHOUT_TABLE = 150_000  # in a game that no earlier release could read a policy for


@dataclass(frozen=True, eq=False)
class Table:
    """A probability for each sequence of each agent."""

    infosets: Sequence[NamedInfosets]
    profile: Profile

    @classmethod
    def from_json(cls, document: object, rules: Rules) -> "Table":
        if packed_files.is_packed(document):
            ours = cast(Sequence[InformationSets], infosets_of(tables_for_policy(rules)))
            return cls(ours, packed_files.profile_from(document, ours))
        infosets = infosets_of(rules)
        if _was_loaded_from_openspiel(rules) and policy_files.is_for_openspiel(document):
            theirs = [link[0] for link in map(in_origin, infosets) if link]
            saved = cls(theirs, policy_files.profile_from(document, theirs))
            return cls(infosets, tuple(map(saved.behaviour, infosets)))
        return cls(infosets, policy_files.profile_from(document, infosets))

    def to_json(self) -> policy_files.PolicyJson | packed_files.PackedJson:
        if self._needs_packing():
            return packed_files.document_of(cast(Sequence[InformationSets], self.infosets), self.profile)
        return policy_files.document_of(self.infosets, self.profile)

    def distribution(self, agent: int, history: Sequence[Turn]) -> dict[int, float]:
        own = self.ours(agent)
        legal = own.tables.legal_sets[agent][history[-1][1]]
        if len(legal) < 2:
            return dict.fromkeys(legal, 1.0)
        if own.tree.infosets > _MOST_RECALLED:
            first = self._listings[agent].first_sequence(history, own.tables.legal_sets[agent])
        else:
            first = (
                None if (infoset := own.recall.infoset_at(history)) is None else own.tree.first.item(infoset)
            )
        if first is None:
            raise InputError(
                f"The policy is for {own.game_name} at horizon {own.tables.horizon}, in which "
                f"{own.name!r} never has this history at step {len(history)}."
            )
        return dict(zip(legal, self.profile[agent][first : first + len(legal)].tolist(), strict=True))

    @cached_property
    def _listings(self) -> list[Listing]:
        return [Listing.of(self.ours(agent)) for agent in range(len(self.infosets))]

    def _needs_packing(self) -> bool:
        count = sum(own.tree.infosets for own in self.infosets)
        if count <= _MOST_LISTED_WITHOUT_TABLE or not isinstance(own := self.infosets[0], InformationSets):
            return False
        from posg_sim.extensive.factoring import is_beyond_table

        return count > _MOST_LISTED or is_beyond_table(own.tables)

    def ours(self, agent: int) -> InformationSets:
        if not isinstance(own := self.infosets[agent], InformationSets):
            raise InputError("This policy is for an OpenSpiel game: play it through its to_openspiel().")
        return own

    def behaviour(self, own: NamedInfosets) -> Vector:
        known, behaviour = policy_files.of_agent(
            own.name, {pair[0].name: pair for pair in zip(self.infosets, self.profile, strict=True)}
        )
        if known is own:
            return behaviour
        if isinstance(known, InformationSets) and isinstance(own, InformationSets):
            return policy_files.behaviour_from(self._listings[known.agent], behaviour, own)
        if link := in_origin(own):
            return self.behaviour(link[0])[link[1]]
        if (link := in_origin(known)) and len(link[1]) == link[0].tree.sequences:
            known, behaviour = link[0], behaviour[link[1].argsort()]
        return policy_files.profile_from(policy_files.document_of([known], (behaviour,)), [own])[0]

    def lines(self, most: int | None) -> Iterator[str]:
        """For each agent, the first infosets that its own play leads to; or all of them if `most` is None."""
        from posg_solvers.sequence_form.responses import realization

        for own, behaviour in zip(self.infosets, self.profile, strict=True):
            tree = own.tree
            yield own.name + ("" if tree.infosets else " never has a choice")
            played = realization(tree, np.where(behaviour < _NEGLIGIBLE, 0.0, 1.0))[tree.parent]
            shown = range(tree.infosets) if most is None else np.flatnonzero(played)[:most].tolist()
            known = [" ".join(own.describe(infoset).split()) for infoset in shown]
            width = min(max(map(len, known), default=0), 72)
            for infoset, history in zip(shown, known, strict=True):
                shares = zip(own.legal_names(infoset), behaviour[tree.first[infoset] :], strict=False)
                play = ", ".join(f"{name} {round(p, 4):g}" for name, p in shares if p >= _NEGLIGIBLE)
                yield f"  {history:{width}}  ->  {play or 'each action rarely'}"
            if len(shown) < tree.infosets:
                yield f"  and {tree.infosets - len(shown):,} more"


def _was_loaded_from_openspiel(rules: Rules) -> bool:
    return isinstance(rules, Tables) and origin_of(rules) is not None


def tables_for_policy(rules: Rules) -> Tables:
    if not isinstance(rules, Tables):
        raise InputError("This policy is for a game from posg_sim.load, not for OpenSpiel's own.")
    return rules
