"""Taking turns, and keeping what each turn measured."""

import json
import statistics
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

Figures = dict[str, float]
Heat = Callable[[Sequence[str]], dict[str, Figures]]


@dataclass
class Results:
    """The figures of each turn, by workload and contender."""

    turns: dict[str, dict[str, list[Figures]]] = field(default_factory=dict)

    @classmethod
    def load(cls, path: Path) -> "Results":
        return cls(json.loads(path.read_text()))

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(self.turns, indent=1) + "\n")

    def readings(self, workload: str, name: str, figure: str) -> list[float]:
        turns = self.turns.get(workload, {}).get(name, [])
        return [turn[figure] for turn in turns if figure in turn]

    def median(self, workload: str, name: str, figure: str) -> float:
        """Raises LookupError if it was not measured."""
        readings = self.readings(workload, name, figure)
        if not readings:
            raise LookupError(f"no {figure} of {name} in {workload}")
        return statistics.median(readings)


@dataclass
class Race:
    runs: dict[str, int]  # by workload
    contenders: Sequence[str]
    path: Path  # of the results, which are saved after every run
    results: Results = field(default_factory=Results)

    def wants(self, workload: str) -> bool:
        return self.runs_of(workload) > 0

    def runs_of(self, workload: str) -> int:
        """A workload named "scale: 10,000" is a part of "scale"."""
        return self.runs.get(workload.partition(":")[0], 0)

    def run(self, workload: str, names: Sequence[str], turn: Callable[[str], Figures]) -> None:
        """Everyone has a turn before anyone has another, so that a slow minute is shared."""
        self.run_together(workload, names, lambda chosen: {name: turn(name) for name in chosen})

    def run_together(self, workload: str, names: Sequence[str], heat: Heat) -> None:
        for _ in range(self.runs_of(workload)):
            self._record(workload, heat(self._entered(names)))

    def run_once(self, workload: str, names: Sequence[str], turn: Callable[[str], Figures]) -> None:
        if self.wants(workload):
            self._record(workload, {name: turn(name) for name in self._entered(names)})

    def _entered(self, names: Sequence[str]) -> list[str]:
        return [name for name in names if name in self.contenders]

    def _record(self, workload: str, heat: dict[str, Figures]) -> None:
        for name, figures in heat.items():
            turns = self.results.turns.setdefault(workload, {}).setdefault(name, [])
            turns.append(figures)
            shown = " ".join(f"{key}={value:.4g}" for key, value in figures.items())
            print(f"{workload}, run {len(turns)}, {name}: {shown}", file=sys.stderr)
        self.results.save(self.path)
