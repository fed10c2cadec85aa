#!/usr/bin/env python3
"""Measures mirscope beside llc-22 in one run, and prints the table of docs/performance.md."""
import argparse
import json
import math
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Callable

from gen_kernel import kernel
from measure import Command, Runs, cpu_ratio, in_turns, run_once

LLC = "llc-22"
FLAGS = ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx908"]
MB = 1e6


@dataclass(frozen=True)
class Figures:
    llc: Runs
    unverified: Runs
    verified: Runs
    check: Runs
    check_on_one_thread: Runs
    # Of record --no-verify with its worker, against llc.
    cpu_ratio: float
    trace_bytes: int
    log_bytes: int
    read_log: Runs
    window: Runs

    def of_window(self, name: str) -> float:
        return median(float(json.loads(cost.output)[name]) for cost in self.window.costs)

    def milliseconds(self, name: str, digits: int = 0) -> str:
        usual, worst = (1000 * self.of_window(f"{name}_{which}") for which in ("median", "worst"))
        return f"{usual:.{digits}f} / {worst:.{digits}f} ms"


def spread(ratios: list[float]) -> str:
    return f"{median(ratios):.2f}x ({min(ratios):.1f} to {max(ratios):.1f})"


ROWS: list[tuple[str, Callable[[Figures], str]]] = [
    ("Plain `llc`", lambda f: f"{f.llc.seconds:.2f} s, {f.llc.peak_bytes / MB:.0f} MB"),
    ("`record --no-verify` against `llc`", lambda f: spread(f.unverified.against(f.llc))),
    ("The same in CPU time", lambda f: f"{f.cpu_ratio:.2f}x"),
    ("`record` against `llc`", lambda f: spread(f.verified.against(f.llc))),
    ("Memory of `record` against `llc`",
     lambda f: f"{f.verified.peak_bytes / f.llc.peak_bytes:.2f}x"),
    ("Trace against the `-print-changed` log",
     lambda f: f"1/{f.log_bytes / f.trace_bytes:.0f} of {f.log_bytes / MB:.0f} MB"),
    ("First frame against recording",
     lambda f: f"1/{f.verified.seconds / f.of_window('first_frame'):.0f}"),
    ("Whole trace open against recording",
     lambda f: f"1/{f.verified.seconds / f.of_window('opened'):.0f}"),
    ("Step to a pass: listing (median / worst)", lambda f: f.milliseconds("listing")),
    ("Step to a pass: all columns", lambda f: f.milliseconds("step")),
    ("Building a frame", lambda f: f.milliseconds("frame", 2)),
    ("Window memory after every pass", lambda f: f"{f.window.peak_bytes / MB:.0f} MB"),
    ("`check` against `llc`", lambda f: spread(f.check.against(f.llc))),
    ("The same with `-j 1`", lambda f: spread(f.check_on_one_thread.against(f.llc))),
    ("Importing that log", lambda f: f"{f.log_bytes / MB / f.read_log.seconds:.0f} MB/s, "
                                     f"{f.read_log.peak_bytes / MB:.0f} MB"),
]

GROWTH: list[tuple[str, Callable[[Figures], float]]] = [
    ("plain llc, time", lambda f: f.llc.seconds),
    ("record --no-verify, time", lambda f: f.unverified.seconds),
    ("what that adds to llc, CPU time", lambda f: (f.cpu_ratio - 1) * f.llc.seconds),
    ("record, time", lambda f: f.verified.seconds),
    ("opening, time", lambda f: f.of_window("opened")),
    ("median step, time", lambda f: f.of_window("step_median")),
    ("check, time", lambda f: f.check.seconds),
    ("record, memory", lambda f: f.verified.peak_bytes),
    ("window, memory", lambda f: f.window.peak_bytes),
    ("check, memory", lambda f: f.check.peak_bytes),
]


def measure_input(source: Path, programs: Path, work: Path) -> Figures:
    mirscope, trace, log = programs / "mirscope", work / "t.mirtrace", work / "changed.log"
    llc: Command = [LLC, *FLAGS, source, "-o", "/dev/null"]
    record: Command = [mirscope, "record", source, "-o", trace]
    unverified: Command = [*record, "--no-verify", "--", *FLAGS]
    cpu = median(cpu_ratio(unverified, llc) for _ in range(3))
    checking: Command = [mirscope, "check", trace]
    plain, fast, verified, check, alone = in_turns(
        llc, unverified, [*record, "--", *FLAGS], checking, [*checking, "-j", "1"],
        budget_seconds=120)
    run_once([*llc, "-print-changed"], stderr=log)
    show: Command = [mirscope, "show", log, "--view", "passes", "--json", "--", *FLAGS]
    return Figures(plain, fast, verified, check, alone, cpu,
                   trace.stat().st_size, log.stat().st_size,
                   read_log=in_turns(show, budget_seconds=5)[0],
                   window=in_turns([programs / "bench_window", trace], budget_seconds=20)[0])


def measure_long_log(programs: Path, work: Path) -> str:
    """One kernel's -print-after-all log, repeated under new names up to 500 MB."""
    log = work / "long.log"
    run_once([LLC, *FLAGS, find_input("2000", work), "-o", "/dev/null", "-print-after-all"], log)
    text = log.read_text()
    with log.open("w") as out:
        for copy in range(math.ceil(500 * MB / len(text))):
            out.write(text.replace("gemm", f"gemm{copy}"))
    size = log.stat().st_size / MB
    [cost] = in_turns([programs / "mirscope", "show", log, "--view", "pressure", "--", *FLAGS],
                      budget_seconds=5)
    return (f"Importing a -print-after-all log of {size:.0f} MB: {size / cost.seconds:.0f} MB/s, "
            f"{cost.peak_bytes / MB:.0f} MB")


def find_input(name: str, work: Path) -> Path:
    if name.isdigit():
        source = work / f"gemm-{name}.ll"
        source.write_text(kernel(int(name), seed=1))
        return source
    return next(Path("/usr/lib").glob(f"*/amdgcn/bitcode/{name}"), Path(name))


def print_tables(results: dict[str, Figures]) -> None:
    print("| |", " | ".join(results), "|\n|---|" + "---|" * len(results))
    for title, cell in ROWS:
        print(f"| {title} |", " | ".join(cell(figures) for figures in results.values()), "|")
    for name, small in results.items():
        if large := results.get(name + "0"):
            print(f"\nFrom {name} to {name}0:")
            for title, value in GROWTH:
                print(f"- {title}: {value(large) / value(small):.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of mirscope and bench_window")
    parser.add_argument("inputs", nargs="*", default=["2000", "20000", "200000", "ockl.bc"],
                        help="sizes of generated kernels, ROCm device libraries, or files")
    arguments = parser.parse_args()
    if not shutil.which(LLC):
        parser.error(f"{LLC} is not on PATH")
    results = {}
    with tempfile.TemporaryDirectory() as work:
        for name in arguments.inputs:
            print(f"measuring {name}", file=sys.stderr)
            results[name] = measure_input(find_input(name, Path(work)), arguments.programs,
                                          Path(work))
        print_tables(results)
        print("\n" + measure_long_log(arguments.programs, Path(work)))


if __name__ == "__main__":
    main()
