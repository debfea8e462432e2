"""Crowd a server of its own on this machine: its peak memory, and how long suggestions wait.

    python benchmarks/web.py [CLIENTS]

Each client opens the page of a different disease that the data lacks, all at once. Meanwhile one
more types in the search box. It reads the memory from /proc, so it needs Linux.
"""

import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

import httpx
import numpy as np

import mirlink

TYPED = ("l", "lung can", "diabetis", "chrons disease", "miR-21-5p", "mmu-miR-155", "hepatocel")
MOST_SUGGESTIONS = 5_000


@contextmanager
def server():
    command = [sys.executable, "-m", "mirlink", "serve", "--port=0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(
                found[0] for line in process.stderr if (found := re.search(r"http://127\S+", line))
            )
            with httpx.Client(base_url=address, trust_env=False, timeout=600) as client:
                yield client, Path(f"/proc/{process.pid}")
        finally:
            process.terminate()


def megabytes(process, field):
    return int(re.search(rf"{field}:\s+(\d+)", (process / "status").read_text())[1]) // 1024


def seconds(client, path, **query):
    """Any reply but 200 stops the benchmark."""
    start = time.perf_counter()
    client.get(f"/api/{path}", params=query).raise_for_status()
    return time.perf_counter() - start


def unseen_diseases(count):
    data = mirlink.load_data()
    names, seen = data.sources.diseases, set(data.diseases)
    syndromes = [one for one in names.headings if one.endswith("Syndrome") and one not in seen]
    return np.random.default_rng(0).choice(syndromes, count, replace=False).tolist()


def main(n_clients=45):
    diseases = unseen_diseases(n_clients)
    with server() as (client, process), ThreadPoolExecutor(n_clients) as pool:
        print(f"ready in {megabytes(process, 'VmRSS')} MB")
        print(f"peak memory until then: {megabytes(process, 'VmHWM')} MB")
        (process / "clear_refs").write_text("5")  # the peak starts afresh
        for path in ("page/ranking", "shortlist"):
            print(f"first {path}: {1000 * seconds(client, path, disease='asthma'):.0f} ms")
        first = seconds(client, "explain", mirna="mir-363", disease="asthma")
        print(f"first explain: {1000 * first:.0f} ms")

        def open_page(disease):
            paths = ("page/ranking", "shortlist")
            return sum(seconds(client, path, disease=disease) for path in paths)

        pages, waits = [pool.submit(open_page, disease) for disease in diseases], []
        for text in islice(cycle(TYPED), MOST_SUGGESTIONS):
            waits.append(1000 * seconds(client, "suggest", q=text))
            if all(page.done() for page in pages):
                break
            time.sleep(0.05)
        print(f"{n_clients} pages, the last after {max(page.result() for page in pages):.1f} s")
        print(f"peak memory: {megabytes(process, 'VmHWM')} MB")
        median, high, longest = np.percentile(waits, (50, 99, 100))
        print(
            f"{len(waits)} suggestions: median {median:.0f} ms, 99th percentile {high:.0f} ms, "
            f"longest {longest:.0f} ms"
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
