#!/usr/bin/env python3
"""Measures mirscope beside llc-22 in one run, and prints the tables of docs/performance.md."""
import argparse
import json
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Callable

from gen_kernel import kernel
from gen_shapes import SHAPES, module
from measure import Command, Runs, in_turns, run_once

LLC = "llc-22"
TARGET = ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx908"]
MB = 1e6
SHORT = ["gemm:20000", "nested:100", "switch:1000", "branches:3000", "branches:3000:O0",
         "functions:2000"]
FULL = ["gemm:2000", "gemm:20000", "gemm:200000", "ockl.bc", "nested:100", "switch:100",
        "switch:1000", "branches:300", "branches:3000", "branches:3000:O0", "functions:500",
        "functions:5000"]


@dataclass(frozen=True)
class Commands:
    llc: Runs
    unverified: Runs
    verified: Runs
    check: Runs
    html: Runs
    json: Runs

    def cell(self, runs: Runs) -> str:
        return f"{runs.against(self.llc):.2f}x, {runs.peak_bytes / MB:.0f} MB"


@dataclass(frozen=True)
class Reading:
    window: Runs
    read_log: Runs
    trace_bytes: int
    log_bytes: int

    def of_window(self, name: str) -> float:
        return median(float(json.loads(cost.output)[name]) for cost in self.window.costs)

    def milliseconds(self, name: str, digits: int = 0) -> str:
        usual, worst = (1000 * self.of_window(f"{name}_{which}") for which in ("median", "worst"))
        return f"{usual:.{digits}f} / {worst:.{digits}f} ms"


COMMANDS: list[tuple[str, Callable[[Commands], Runs]]] = [
    ("`record --no-verify`", lambda c: c.unverified),
    ("`record`", lambda c: c.verified),
    ("`check`", lambda c: c.check),
    ("HTML", lambda c: c.html),
    ("JSON", lambda c: c.json),
]

READING: list[tuple[str, Callable[[Reading], str]]] = [
    ("First frame", lambda r: f"{1000 * r.of_window('first_frame'):.0f} ms"),
    ("Whole trace", lambda r: f"{r.of_window('opened'):.2f} s"),
    ("Step: listing", lambda r: r.milliseconds("listing")),
    ("Step: all columns", lambda r: r.milliseconds("step")),
    ("Frame", lambda r: r.milliseconds("frame", 2)),
    ("Window's memory", lambda r: f"{r.window.peak_bytes / MB:.0f} MB"),
    ("Trace against log", lambda r: f"1/{r.log_bytes / r.trace_bytes:.0f}"),
    ("Importing the log", lambda r: f"{r.log_bytes / MB / r.read_log.seconds:.0f} MB/s"),
]


@dataclass(frozen=True)
class Bench:
    programs: Path
    work: Path
    source: Path
    flags: list[str]
    rounds: int

    @property
    def llc(self) -> Command:
        return [LLC, *self.flags, self.source, "-o", "/dev/null"]

    @property
    def trace(self) -> Path:
        return self.work / "t.mirtrace"

    def commands(self) -> Commands:
        mirscope = self.programs / "mirscope"
        record: Command = [mirscope, "record", self.source, "-o"]
        export: Command = [mirscope, "export", self.trace, "-o", "/dev/null", "--format"]
        return Commands(*in_turns(
            self.llc,
            [*record, self.work / "unverified.mirtrace", "--no-verify", "--", *self.flags],
            [*record, self.trace, "--", *self.flags],
            [mirscope, "check", self.source, "--", *self.flags],
            [*export, "html"], [*export, "json"], rounds=self.rounds))

    def reading(self) -> Reading:
        log = self.work / "changed.log"
        run_once([*self.llc, "-print-changed"], stderr=log)
        window, read_log = in_turns(
            [self.programs / "bench_window", self.trace],
            [self.programs / "mirscope", "show", log, "--view", "passes", "--", *self.flags],
            rounds=self.rounds)
        return Reading(window, read_log, self.trace.stat().st_size, log.stat().st_size)


def find_input(name: str, work: Path) -> tuple[Path, list[str]]:
    shape, *rest = name.split(":")
    if shape not in ("gemm", *SHAPES) or not rest:
        return next(Path("/usr/lib").glob(f"*/amdgcn/bitcode/{name}"), Path(name)), TARGET
    size = int(rest[0])
    source = work / "input.ll"
    source.write_text(kernel(size, seed=1) if shape == "gemm" else module(shape, size))
    return source, [*TARGET, *(f"-{level}" for level in rest[1:])]


def print_table(titles: list[str], rows: dict[str, list[str]]) -> None:
    if rows:
        print("\n| Input |", " | ".join(titles), "|\n|---|" + "---|" * len(titles))
    for name, cells in rows.items():
        print(f"| `{name}` |", " | ".join(cells), "|")


def print_tables(commands: dict[str, Commands], readings: dict[str, Reading]) -> None:
    titles = ["`llc`", *(title for title, _ in COMMANDS)]
    print_table(titles, {name: [f"{it.llc.seconds:.2f} s, {it.llc.peak_bytes / MB:.0f} MB",
                                *(it.cell(runs(it)) for _, runs in COMMANDS)]
                         for name, it in commands.items()})
    print_table(titles, {f"{name}` to `{name}0": [
        f"{runs(large).seconds / runs(small).seconds:.1f}x"
        for runs in (lambda c: c.llc, *(runs for _, runs in COMMANDS))]
        for name, small in commands.items() if (large := commands.get(name + "0"))})
    print_table([title for title, _ in READING],
                {name: [cell(it) for _, cell in READING] for name, it in readings.items()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of mirscope and bench_window")
    parser.add_argument("inputs", nargs="*",
                        help="SHAPE:SIZE[:O0], a ROCm device library, or a file")
    parser.add_argument("--short", action="store_true", help="one round, and no window")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_intermixed_args()
    if not shutil.which(LLC):
        parser.error(f"{LLC} is not on PATH")
    commands, readings = {}, {}
    for name in arguments.inputs or (SHORT if arguments.short else FULL):
        print(f"measuring {name}", file=sys.stderr)
        with tempfile.TemporaryDirectory() as work:
            bench = Bench(arguments.programs, Path(work), *find_input(name, Path(work)),
                          rounds=1 if arguments.short else arguments.rounds)
            commands[name] = bench.commands()
            if not arguments.short and not name.startswith("functions:"):
                readings[name] = bench.reading()
    print_tables(commands, readings)


if __name__ == "__main__":
    main()
