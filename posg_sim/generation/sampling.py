"""Turn scenarios into candidates: first passes, their repairs, and the consensus among them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, product
from pathlib import Path
from typing import Any

from posg_sim.base.errors import InputError
from posg_sim.comparison.records import Payoffs
from posg_sim.generation.asking import Asker, asking
from posg_sim.generation.consensus import Grouping, group_replies, valid_game_in
from posg_sim.generation.generating import Method, generate
from posg_sim.generation.models import Models
from posg_sim.generation.prompts import Language, game_prompt
from posg_sim.runs.candidates import (
    CONSENSUS,
    FIRST,
    LONGER,
    REPAIRED,
    Candidate,
    CandidateLabels,
    write_candidates,
)
from posg_sim.runs.exchanges import Reply
from posg_sim.runs.execution import Execution, map_limited
from posg_sim.runs.folder import RunFolder, holds_work, is_run, read_manifest
from posg_sim.runs.journal import digest
from posg_sim.runs.limited import Stopped
from posg_sim.runs.snapshots import needs_second_version, write_scenarios
from posg_sim.suite.scenarios import Scenario


@dataclass(frozen=True)
class Plan:
    scenarios: Sequence[Scenario]
    models: Models
    samples: int = 1
    method: Method = Method()  # noqa: RUF009 (it is frozen)
    consensus: bool = False
    payoffs: Payoffs | None = None  # by which samples agree, in place of each scenario's
    raised: tuple[int, ...] = ()  # higher limits on length, for the replies that were cut off

    def __post_init__(self) -> None:
        if self.consensus and self.samples < 2:
            raise InputError("--consensus chooses among samples. Give --samples 2 or more.")

    @property
    def last_stage(self) -> str:
        if self.consensus:
            return CONSENSUS
        return LONGER if self.raised else REPAIRED if self.method.repairs else FIRST

    def resuming(self, path: Path | None) -> "Plan":
        """A run that is there keeps its limit on length for its first pass. A higher one makes a stage."""
        if path is None or not is_run(path) or not holds_work(path):
            return self
        manifest, asked = read_manifest(path), self.models.sampling.max_tokens
        first, raised = manifest["settings"].get("max_tokens"), set(manifest.get("raised_max_tokens", ()))
        if asked is None or asked <= (first or 0):
            return replace(self, raised=tuple(sorted(raised)))
        models = replace(self.models, sampling=replace(self.models.sampling, max_tokens=first))
        return replace(self, models=models, raised=tuple(sorted(raised | {asked})))

    def settings(self) -> dict[str, Any]:
        drawing = {"samples": self.samples, **self.method.settings(), "consensus": self.consensus}
        return {
            **self.models.settings(),
            **drawing,
            "prompts": prompt_digests(self.scenarios, self.method.language),
        }


def prompt_digests(scenarios: Sequence[Scenario], language: Language = "yaml") -> dict[str, str]:
    return {scenario.name: digest(game_prompt(scenario.description, language)) for scenario in scenarios}


def generate_candidates(folder: RunFolder, plan: Plan, execution: Execution) -> None:
    """Write the folder's scenarios and candidates, asking only for the replies that it lacks."""
    write_scenarios(folder.path, plan.scenarios)
    if plan.method.language == "python" or any(map(needs_second_version, plan.scenarios)):
        folder.mark_second_version()
    with asking(folder, plan.models) as asker:
        write_candidates(folder.path, _candidates(asker, plan, execution))
    if plan.raised:  # only now, since a server may refuse a limit
        folder.note(raised_max_tokens=list(plan.raised))
        folder.mark_second_version()


def stages_of(
    replies: Sequence[Reply],
    method: Method,
    model: str,
    scenario: Scenario,
    sample: int,
    origin: str = "model-written",
) -> list[Candidate]:
    """The first pass, and the last reply too if the method repairs."""
    labels, reply = CandidateLabels(model=model, stage=FIRST, sample=sample, origin=origin), replies[0]
    name = f"{model}/{scenario.name}/{sample}"
    first = Candidate(name, scenario.name, reply.text, reply.status, reply.error, labels)
    return [first, _later(REPAIRED, first, replies)] if method.repairs else [first]


def _later(stage: str, first: Candidate, replies: Sequence[Reply]) -> Candidate:
    labels, last = first.labels | {"stage": stage, "repairs": len(replies) - 1}, replies[-1]
    return Candidate(f"{first.id}/{stage}", first.scenario, last.text, last.status, last.error, labels)


def _candidates(asker: Asker, plan: Plan, execution: Execution) -> Iterator[Candidate]:
    def draw(job: tuple[Scenario, int, str]) -> list[Candidate]:
        scenario, sample, model = job
        request = {"scenario": scenario.name, "sample": sample}
        replies = generate(partial(asker.ask, model), scenario.description, request, plan.method)
        stages = stages_of(replies, plan.method, model, scenario, sample)
        if plan.raised:
            if any(reply.status == "cut_off" for reply in replies):
                ask = partial(asker.ask, model, raised=plan.raised)
                replies = generate(ask, scenario.description, request, plan.method)
            stages.append(_later(LONGER, stages[0], replies))
        return stages

    # Models take turns, so that a wrong name or key shows within the first few requests.
    jobs = list(product(plan.scenarios, range(1, plan.samples + 1), plan.models.names))
    drawn = execution.progress(asker.map(draw, jobs), len(jobs), "Generating")
    scenarios = {scenario.name: scenario for scenario in plan.scenarios}
    for name, samples in groupby(drawn, key=lambda stages: stages[0].scenario):
        by_model: dict[str, list[Candidate]] = {}
        for stages in samples:
            yield from stages
            by_model.setdefault(stages[-1].labels["model"], []).append(stages[-1])
        if plan.consensus:
            payoffs = plan.payoffs or scenarios[name].payoffs or "affine"
            group = partial(group_replies, payoffs=payoffs, names=scenarios[name].synonyms)
            yield from (_consensus_of(finals, group, execution) for finals in by_model.values())


def _consensus_of(
    samples: list[Candidate], grouped: Callable[[list[Reply]], Grouping], execution: Execution
) -> Candidate:
    replies = [sample.reply for sample in samples]
    [(_, grouping)] = map_limited(grouped, [replies], execution)
    if isinstance(grouping, Stopped):
        alone = tuple((index,) for index, reply in enumerate(replies) if valid_game_in(reply))
        grouping = Grouping(alone, proved=False)
    answered = (index for index, reply in enumerate(replies) if reply.status != "failed")
    chosen = samples[grouping.groups[0][0] if grouping.groups else next(answered, 0)]
    groups = [[samples[index].labels["sample"] for index in group] for group in grouping.groups]
    labels = chosen.labels | {"stage": CONSENSUS, "groups": groups, "groups_proved": grouping.proved}
    return replace(chosen, id=f"{labels['model']}/{chosen.scenario}/{CONSENSUS}", labels=labels)
