"""Runs a program and measures its time and memory, with those of the programs that it starts."""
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
    # The most that the peaks of the processes add up to, of those that ran at one time.
    peak_bytes: int
    output: str


def sum_of_peaks(pid: int, parent_program: Path | None = None) -> int:
    try:
        program = Path(f"/proc/{pid}/exe").readlink()
        if program == parent_program:
            return 0  # It is just being started, and still shows its parent's memory.
        own = sum(int(line.split()[1]) * 1024
                  for line in Path(f"/proc/{pid}/status").read_text().splitlines()
                  if line.startswith("VmHWM:"))
        return own + sum(sum_of_peaks(int(child), program)
                         for task in Path(f"/proc/{pid}/task").iterdir()
                         for child in (task / "children").read_text().split())
    except (FileNotFoundError, ProcessLookupError):
        return 0  # It has ended since it was listed.


def run_once(command: Command, stderr: Path | None = None) -> Cost:
    """Standard error goes to `stderr` where given. Exit status 1 is a finding, not a failure."""
    peaks = [0]
    ended = threading.Event()
    with tempfile.TemporaryFile("w+") as out, open(stderr or "/dev/null", "w") as err:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=out, stderr=err)

        def watch() -> None:
            while not ended.wait(0.02):
                peaks.append(sum_of_peaks(process.pid))

        watcher = threading.Thread(target=watch)
        watcher.start()
        status = process.wait()
        seconds = time.perf_counter() - start
        ended.set()
        watcher.join()
        if status not in (0, 1):
            raise subprocess.CalledProcessError(status, command)
        out.seek(0)
        return Cost(seconds, max(peaks), out.read())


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

    def against(self, other: "Runs") -> float:
        return median(a.seconds / b.seconds for a, b in zip(self.costs, other.costs, strict=True))


def in_turns(*commands: Command, rounds: int) -> list[Runs]:
    """The commands of a round share a slow spell of the machine."""
    costs = [[run_once(command) for command in commands] for _ in range(rounds)]
    return [Runs(column) for column in zip(*costs)]
