"""Clocks, peak memory and Markdown tables."""

import re
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter


def timed(function, *arguments, **options):
    start = perf_counter()
    result = function(*arguments, **options)
    return result, perf_counter() - start


def _with_peak(function, arguments):
    result = function(*arguments)
    # Unlike ru_maxrss, this figure does not start from the parent's.
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return result, int(peak[1]) / 1024


def isolated(function, *arguments):
    """The result of a call in a fresh process, and that process's peak memory in MB (Linux)."""
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(_with_peak, function, arguments).result()


def duration(seconds):
    if seconds < 0.01:
        return f"{seconds * 1000:.2f} ms"
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)
