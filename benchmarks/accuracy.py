"""Print the tables of docs/results.md: python benchmarks/accuracy.py [PART...]"""

import argparse
from typing import get_args

import numpy as np

import mirlink
from mirlink.evaluation.comparison import HEADLINE
from mirlink.models.ensemble.features import Group
from mirlink.results.result import Result

GROUPS = get_args(Group)
ALL_MODELS = "ensemble,hgtmda,mkfgcnii"


def rows_of(metrics, label, model, jobs, **options):
    evaluation = mirlink.evaluate(model, jobs=jobs, **options)
    leads = {
        row["model"]: f"{row['difference']:+.3f} ({row['low']:+.3f} to {row['high']:+.3f})"
        for row in evaluation.differences()
        if (row["minus"], row["metric"]) == ("popularity", "ap")
    }
    for row in evaluation:
        figures = {name: row.get(name) for name in metrics}
        yield {"case": label, "model": row["model"], **figures, "ap_lead": leads.get(row["model"])}


def pairs(jobs):
    metrics = (*HEADLINE, "balanced_auc", "degree_matched_auc")
    for data in ("bench-853x591", "bench-495x383", "hmdd-3.2"):
        yield from rows_of(metrics, data, ALL_MODELS, jobs, data=data)
    hiding = {"forecast_share": 0}
    yield from rows_of(
        metrics, f"hmdd-3.2, {hiding}", "ensemble", jobs, data="hmdd-3.2", set=hiding
    )


def time(jobs):
    metrics = (*HEADLINE, "new_auc", "new_ap", "new_recall_at_20")
    for cutoff in (24_000_000, 25_500_000, 27_000_000, 28_500_000):
        models = ALL_MODELS if cutoff == 27_000_000 else "ensemble"
        yield from rows_of(
            metrics, f"{cutoff:,}", models, jobs, data="hmdd-3.2", split="time", cutoff_pmid=cutoff
        )


def unseen(jobs):
    for split in ("diseases", "mirnas"):
        for data in ("bench-853x591", "hmdd-3.2"):
            metrics, label = (*HEADLINE, "disease_ap"), f"{data}, {split}"
            yield from rows_of(metrics, label, "ensemble", jobs, data=data, split=split)


def kinds(jobs):
    metrics = ("class_top1", "direction_accuracy", "direction_auc", "causal_auc")
    for split in ("pairs", "time"):
        yield from rows_of(metrics, split, "ensemble", jobs, data="hmdd-3.2", split=split)


def groups(jobs):
    changes = [{}, *({"without": group} for group in GROUPS), {"without": GROUPS}]
    for change in [*changes, {"forecast_share": 0}]:
        row = {"settings": str(change)}
        for data, split in (("bench-853x591", "pairs"), ("hmdd-3.2", "time")):
            ours, _ = mirlink.evaluate(data=data, split=split, set=change, jobs=jobs)
            row |= {f"{split}_{name}": ours[name] for name in HEADLINE}
        yield row


def enrichment(_jobs, n_lists=200, size=30):
    """Lists that lean to well-studied miRNAs but to no disease, so every finding is false."""
    data, rng = mirlink.load_data("hmdd-3.2"), np.random.default_rng(0)
    for power in (0, 1, 2):
        chances = data.degrees[0] ** power * data.is_candidate
        lists = [
            rng.choice(data.mirnas, size, replace=False, p=chances / chances.sum()).tolist()
            for _ in range(n_lists)
        ]
        for test in ("matched", "hypergeometric"):
            results = [mirlink.enrich(names, test=test, data=data) for names in lists]
            yield {
                "drawn_by": f"degree^{power}",
                "test": test,
                "p_below_0.05": np.mean([np.less(one["p_value"], 0.05) for one in results]).item(),
                "any_fdr_below_0.05": np.mean([min(one["fdr"]) < 0.05 for one in results]).item(),
            }


PARTS = {part.__name__: part for part in (pairs, time, unseen, kinds, groups, enrichment)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=f"of: {', '.join(PARTS)}")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    for name in arguments.parts:
        table = Result(Result.columns_of(list(PARTS[name](arguments.jobs))))
        print(f"{name}\n{table}\n", flush=True)
