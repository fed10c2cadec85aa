"""Runs a program and measures its time and memory, with those of the programs that it starts."""
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence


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


def run_once(command: Sequence[str | Path], stderr: Path | None = None) -> Cost:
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


def fastest_of_each(*commands: Sequence[str | Path]) -> list[Cost]:
    """The best of two to five rounds. Taking turns, the commands share any slow spell."""
    rounds: list[list[Cost]] = []
    while len(rounds) < 2 or (len(rounds) < 5 and sum(c.seconds for r in rounds for c in r) < 90):
        rounds.append([run_once(command) for command in commands])
    return [min((costs[i] for costs in rounds), key=lambda run: run.seconds)
            for i in range(len(commands))]


def fastest(command: Sequence[str | Path]) -> Cost:
    """The best of up to five runs, or of as many as start within ten seconds."""
    runs = [run_once(command)]
    while len(runs) < 5 and sum(run.seconds for run in runs) < 10:
        runs.append(run_once(command))
    return min(runs, key=lambda run: run.seconds)
