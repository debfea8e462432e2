"""Time every feature through Python, the command line and the web API, with peak memory.

    python benchmarks/speed.py [usual] [large] [models]

It needs the real data and the gnn and test extras, starts from an empty cache, and runs on Linux.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, contextmanager
from pathlib import Path

import httpx
import numpy as np
import pandas as pd

import mirlink
from mirlink.loading.example import simulate
from mirlink.results.result import Result
from mirlink.sources.mirbase import Mirbase

MIRLINK = [sys.executable, "-m", "mirlink"]
# A child inherits its parent's peak memory, so a small process starts each command and measures it.
MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[2:], check=True, stdout=open(sys.argv[1], "w"))
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def timed(call):
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def median(measure):
    """Of five runs, or the first alone if it is slow."""
    first = measure()
    return first if first > 3 else statistics.median([first, *(measure() for _ in range(4))])


def milliseconds(call):
    return 1000 * median(lambda: timed(call))


def flags(options):
    return [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in options.items()
    ]


def command_line(*arguments, once=False):
    peaks = []

    def measure():
        words = [sys.executable, "-c", MEASURE, "printed.txt", *MIRLINK, *arguments]
        run = subprocess.run(words, capture_output=True, text=True)
        if run.returncode:
            sys.exit(run.stderr)
        seconds, peak = map(float, run.stdout.split())
        peaks.append(peak)
        return seconds

    return {"command_s": measure() if once else median(measure), "peak_mb": max(peaks)}


@contextmanager
def server(data):
    words = [*MIRLINK, "serve", "--port=0", f"--data={data}"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        address = next(
            found[0] for line in process.stderr if (found := re.search(r"http\S+", line))
        )
        try:
            with httpx.Client(base_url=address, trust_env=False, timeout=120) as client:
                yield client, process.pid
        finally:
            process.terminate()


def web_call(client, command, arguments):
    if "file" not in arguments:
        return client.get(f"/api/{command}", params=arguments).raise_for_status()
    form = {name: value for name, value in arguments.items() if name != "file"}
    files = {"file": Path(arguments["file"]).read_bytes()}
    return client.post(f"/api/{command}", data=form, files=files).raise_for_status()


def crowd(client, diseases, n_clients=50, n_requests=1000):
    """Any reply but 200 stops the benchmark."""
    queries = [{"disease": diseases[index % len(diseases)]} for index in range(n_requests)]
    with ThreadPoolExecutor(n_clients) as pool:
        seconds = timed(lambda: list(pool.map(lambda q: web_call(client, "predict", q), queries)))
    return {"job": f"{n_clients} clients, per request", "web_ms": 1000 * seconds / n_requests}


def write_lists(mirnas, n_rows):
    rng = np.random.default_rng(0)
    names = rng.choice(mirnas, n_rows)
    columns = ("baseMean", "log2FoldChange", "lfcSE", "stat", "pvalue", "padj")
    pd.DataFrame(rng.normal(size=(n_rows, 6)), names, columns).to_csv("table.csv")
    Path("hits.txt").write_text("\n".join(names[: n_rows // 50]))


def features(data, mirna, disease, n_rows):
    """Each job's label, command, positional arguments, options, and whether the web API has it."""
    return [
        ("predict", "predict", {"disease": disease}, {}, True),
        ("predict --mirna", "predict", {}, {"mirna": mirna}, True),
        ("predict --among", "predict", {"disease": disease}, {"among": "table.csv"}, False),
        ("predict --add", "predict", {"disease": disease}, {"add": "own.csv"}, False),
        ("predict --all", "predict", {}, {"all": True, "out": "all.tsv"}, False),
        ("explain", "explain", {"mirna": mirna, "disease": disease}, {}, True),
        (
            f"annotate, {n_rows:,} rows",
            "annotate",
            {"file": "table.csv"},
            {"disease": disease},
            True,
        ),
        (f"enrich, {n_rows // 50} names", "enrich", {"file": "hits.txt"}, {}, True),
        ("trust", "trust", {}, {}, True),
        ("train --out", "train", {}, {"out": "model.mirlink"}, False),
        ("evaluate popularity", "evaluate", {}, {"model": "popularity", "data": data}, False),
    ]


def questions(data, mirna, disease, n_rows, more=()):
    yield {"job": "first predict", **command_line("predict", disease, f"--data={data}", once=True)}
    predictor = mirlink.train(data=data)
    sources = predictor.data.sources
    real = [
        product.name for locus in sources.get(Mirbase).loci.values() for product in locus.products
    ]
    write_lists(real if data == "hmdd" else predictor.data.mirnas, n_rows)
    Path("own.csv").write_text(f'mirna,disease\n{mirna},"{disease}"\n')
    yield {
        "job": f"resolve, {n_rows:,} names",
        "python_ms": milliseconds(lambda: mirlink.resolve("mirna", file="table.csv")),
        **command_line("resolve", "mirna", "--file=table.csv"),
    }
    with server(data) as (client, pid):
        for job in [*features(data, mirna, disease, n_rows), *more]:
            yield through_each_interface(predictor, data, client, *job)
        suggest = milliseconds(lambda: web_call(client, "suggest", {"q": disease[:4]}))
        yield {"job": "suggest", "web_ms": suggest}
        row = crowd(client, predictor.data.diseases)
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
        yield row | {"peak_mb": int(peak[1]) / 1024}


def through_each_interface(predictor, data, client, label, command, named, options, on_web):
    loaded = {"data": predictor.data} if command in ("enrich", "evaluate") else {"model": predictor}
    twin = getattr(mirlink, command)
    row = {
        "job": label,
        "python_ms": milliseconds(lambda: twin(**named, **options | loaded)),
        **command_line(command, *named.values(), *flags(options | {"data": data})),
    }
    if on_web:
        row["web_ms"] = milliseconds(lambda: web_call(client, command, named | options))
    return row


def usual():
    yield {"job": "--help", **command_line("--help")}
    more = [
        ("predict, unseen disease", "predict", {"disease": "Scurvy"}, {}, True),
        ("predict --sequence", "predict", {}, {"sequence": "UAGCUUAUCAGACUGAUGUUGC"}, False),
    ]
    yield from questions("hmdd", "miR-106b", "lung cancer", 2_500, more)


def large():
    """4,000 x 4,000 with about 140,000 pairs: nine times HMDD's pairs, nineteen times its cells."""
    data = simulate(4000, 4000, density=0.0073)
    evidence = data.evidence
    table = {
        "mirna": np.take(data.mirnas, evidence.mirna),
        "disease": np.take(data.diseases, evidence.disease),
        **{name: getattr(evidence, name) for name in ("pmid", "category", "causal")},
    }
    pd.DataFrame(table).to_csv("large.csv", index=False)
    print(data)
    yield from questions("large.csv", data.mirnas[0], data.diseases[0], 25_000)


def models():
    """One fold on all cores. `fit_s` is fitting and scoring every pair; the rest is start-up."""
    command_line("evaluate", "--data=bench-853x591", "--holdout", "--set=steps=1", once=True)
    yield {
        "job": "evaluate popularity, bench-853x591, five folds",
        **command_line("evaluate", "--model=popularity", "--data=bench-853x591"),
    }
    for model, data, protocol in (
        ("ensemble", "bench-853x591", "leak-free"),
        ("hgtmda", "bench-853x591", "leak-free"),
        ("hgtmda", "bench-853x591", "published"),
        ("mkfgcnii", "bench-495x383", "leak-free"),
        ("mkfgcnii", "bench-495x383", "published"),
    ):
        options = {"model": model, "data": data, "protocol": protocol, "format": "json"}
        row = command_line("evaluate", "--holdout", *flags(options), once=True)
        seconds = json.loads(Path("printed.txt").read_text())["results"][0]["seconds"]
        yield {"job": f"{model}, {data}, {protocol}", **row, "fit_s": seconds}
    grid = ("--model=mkfgcnii", "--data=bench-495x383", "--grid=layers=2,4")
    yield {"job": "tune, two trials", **command_line("tune", *grid, once=True)}
    quick = command_line("reproduce", "mkfgcnii", "--quick", once=True)
    yield {"job": "reproduce mkfgcnii --quick", **quick}


def product_rates(size=2048):
    import torch

    for name, matrix in (
        ("NumPy", np.ones((size, size), np.float32)),
        ("PyTorch", torch.ones(size, size)),
    ):
        seconds = min(timed(lambda one=matrix: one @ one) for _ in range(5))
        yield f"{name} {2 * size**3 / seconds / 1e9:.0f}"


PARTS = {part.__name__: part for part in (usual, large, models)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    chosen = parser.parse_args().parts
    if mirror := os.environ.get("MIRLINK_MIRROR"):
        os.environ["MIRLINK_MIRROR"] = os.path.abspath(mirror)
    print(f"{os.cpu_count()} cores; GFLOP/s in float32: {', '.join(product_rates())}\n")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["MIRLINK_CACHE"] = os.path.join(folder, "cache")
        for name in chosen:
            print(f"{name}\n{Result(Result.columns_of(list(PARTS[name]())))}\n", flush=True)
