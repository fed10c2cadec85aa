"""Runs a program and measures its time and memory, with those of the programs that it starts."""
import os
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Sequence

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    seconds: float
    # The sum of each process's own peak, which is at least the peak of their sum.
    peak_bytes: int
    output: str


def note_peaks(pid: int, peaks: dict[int, int]) -> None:
    try:
        for line in Path(f"/proc/{pid}/status").read_text().splitlines():
            if line.startswith("VmHWM:"):
                peaks[pid] = int(line.split()[1]) * 1024
        for task in Path(f"/proc/{pid}/task").iterdir():
            for child in (task / "children").read_text().split():
                note_peaks(int(child), peaks)
    except (FileNotFoundError, ProcessLookupError):
        pass  # It has ended since it was listed.


def run_once(command: Command, stderr: Path | None = None) -> Cost:
    """Standard error goes to `stderr` where given. Exit status 1 is a finding, not a failure."""
    peaks: dict[int, int] = {}
    ended = threading.Event()
    with tempfile.TemporaryFile("w+") as out, open(stderr or "/dev/null", "w") as err:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=out, stderr=err)

        def watch() -> None:
            while not ended.wait(0.01):
                note_peaks(process.pid, peaks)

        watcher = threading.Thread(target=watch)
        watcher.start()
        status = process.wait()
        seconds = time.perf_counter() - start
        ended.set()
        watcher.join()
        if status not in (0, 1):
            raise subprocess.CalledProcessError(status, command)
        out.seek(0)
        return Cost(seconds, sum(peaks.values()), out.read())


@dataclass(frozen=True)
class Runs:
    """One command's cost in each round."""
    costs: Sequence[Cost]

    @property
    def seconds(self) -> float:
        return median(cost.seconds for cost in self.costs)

    @property
    def peak_bytes(self) -> int:
        return max(cost.peak_bytes for cost in self.costs)

    def against(self, other: "Runs") -> list[float]:
        return [a.seconds / b.seconds for a, b in zip(self.costs, other.costs, strict=True)]


def in_turns(*commands: Command, budget_seconds: float) -> list[Runs]:
    """Five rounds, or up to fifteen in the budget. The commands of a round share a slow spell."""
    rounds: list[list[Cost]] = []
    end = time.perf_counter() + budget_seconds
    while len(rounds) < 5 or (len(rounds) < 15 and time.perf_counter() < end):
        rounds.append([run_once(command) for command in commands])
    return [Runs(costs) for costs in zip(*rounds)]


def cpu_ratio(command: Command, other: Command) -> float:
    """Runs both at once on one core, where whatever slows one slows the other."""
    on_one_core: Command = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))]
    seconds = []
    for process in [subprocess.Popen([*on_one_core, *words], stdout=subprocess.DEVNULL,
                                     stderr=subprocess.DEVNULL) for words in (command, other)]:
        before = os.times()
        if process.wait() != 0:
            raise subprocess.CalledProcessError(process.returncode, process.args)
        after = os.times()
        seconds.append(after.children_user + after.children_system
                       - before.children_user - before.children_system)
    return seconds[0] / seconds[1]
