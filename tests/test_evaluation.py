import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference

import mirlink
from conftest import NO_TORCH
from mirlink.errors import InputError
from mirlink.evaluation import metrics
from mirlink.evaluation.metrics import Ranking
from mirlink.evaluation.runner import Task
from mirlink.evaluation.splits import make_split
from mirlink.evaluation.tuning import inner_split
from mirlink.loading.example import simulate
from mirlink.measures import gip
from mirlink.models.registry import ModelSpec
from small_settings import SMALL

TIED_SCORES = st.lists(st.integers(0, 6), min_size=1, max_size=25).map(np.array)
QUICK = {"data": "example", "set": SMALL["ensemble"]}


def figures(evaluation):
    return [
        {name: value for name, value in row.items() if name != "seconds"}
        for row in evaluation.folds()
    ]


@given(TIED_SCORES, TIED_SCORES)
def test_metrics_equal_scikit_learns(positives, negatives):
    labels, scores = (
        np.r_[np.ones(len(positives)), np.zeros(len(negatives))],
        np.r_[positives, negatives],
    )
    ranking = Ranking(positives, negatives)
    assert ranking.auc() == pytest.approx(reference.roc_auc_score(labels, scores))
    assert ranking.ap() == pytest.approx(reference.average_precision_score(labels, scores))
    precision, recall, f1, _ = reference.precision_recall_fscore_support(
        labels, scores >= 3, average="binary", zero_division=0
    )
    accuracy = reference.accuracy_score(labels, scores >= 3)
    assert ranking.at(3) == pytest.approx(
        {"accuracy": accuracy, "precision": precision, "recall": recall, "f1": f1}
    )
    best = max(reference.f1_score(labels, scores >= threshold) for threshold in set(scores))
    assert ranking.at(ranking.best_f1_threshold())["f1"] == pytest.approx(best)


def test_recall_leaves_training_pairs_out_and_shares_ties():
    scores = np.array([[9, 5, 3, 3, 3, 1]] * 2, float).T
    positives = np.array([[0, 1, 1, 0, 0, 1], [0] * 6], bool).T
    negatives = np.array([[0, 0, 0, 1, 1, 0], [1] * 6], bool).T
    rankings = metrics.DiseaseRankings(scores, positives, negatives)
    assert rankings.recall(2).value() == pytest.approx((1 + 1 / 3) / 3)
    assert rankings.recall(20).value() == 1
    # Against the negatives alone: first; tied for the first three places; third.
    assert rankings.reciprocal_rank().value() == pytest.approx(
        (1 + (1 + 1 / 2 + 1 / 3) / 3 + 1 / 3) / 3
    )


@given(st.lists(st.tuples(TIED_SCORES, TIED_SCORES), min_size=1, max_size=3), st.integers(1, 60))
def test_ndcg_and_ap_within_diseases_equal_scikit_learns(diseases, k):
    scores, role = np.full((2, 50, len(diseases)), 9.0)
    expected = []
    for column, (positives, negatives) in enumerate(diseases):
        own = np.r_[positives, negatives]
        labels = np.arange(len(own)) < len(positives)
        scores[: len(own), column], role[: len(own), column] = own, labels
        expected.append(
            (
                reference.ndcg_score([labels], [own], k=k),
                reference.average_precision_score(labels, own),
            )
        )
    rankings = metrics.DiseaseRankings(scores, role == 1, role == 0)
    assert [rankings.ndcg(k).value(), rankings.ap().value()] == pytest.approx(
        np.mean(expected, axis=0)
    )


def test_degree_matched_auc_equals_a_drawn_sample():
    rng = np.random.default_rng(0)
    known, scores = simulate().is_known, simulate().popularity()
    rows, columns = (rng.choice(ends, 400_000) for ends in known.nonzero())
    drawn = scores[rows, columns][~known[rows, columns]]
    assert metrics.degree_matched_auc(scores, known, ~known) == pytest.approx(
        Ranking(scores[known], drawn).auc(), abs=0.002
    )


def test_the_time_split_is_also_reported_without_implied_pairs(mini):
    (row,) = mirlink.evaluate("popularity", split="time")
    assert row["new_ap"] != row["ap"]


def test_only_the_published_protocol_leaks(cli):
    data = simulate()
    split = make_split(data, published=True)
    for leaky in (True, False):
        shown = mirlink.view(
            Task(split, 0, ModelSpec.of("popularity"), leaky).train(), "mirna_gip"
        ).values
        assert np.array_equal(shown, gip(data.is_known)) == leaky
    run = cli(
        "evaluate",
        "--data",
        "example",
        "--model",
        "popularity",
        "--protocol",
        "published",
        "--out",
        "report",
        "--jobs",
        1,
    )
    assert "leaky" in run.out
    assert "LEAKY" in run.err
    assert "LEAKY" in Path("report/report.html").read_text("utf-8")
    assert all(pd.read_csv(path, sep="\t")["leaky"].all() for path in Path("report").glob("*.tsv"))


@NO_TORCH
def test_the_published_protocol_takes_the_papers_preset_and_folds():
    evaluation = mirlink.evaluate(
        "hgtmda",
        data="example",
        protocol="published",
        holdout=True,
        set=SMALL["hgtmda"] | {"epochs": 1},
        jobs=1,
    )
    assert evaluation.provenance["settings"]["hgtmda"]["votes"] is False
    split = evaluation.split
    assert split.train(split.folds[0]).is_known.sum() / split.data.is_known.sum() == pytest.approx(
        0.64, abs=0.005
    )


def test_jobs_and_a_dask_cluster_change_no_figure():
    from distributed import LocalCluster

    alone = figures(mirlink.evaluate(jobs=1, folds=2, **QUICK))
    assert figures(mirlink.evaluate(jobs=2, folds=2, **QUICK)) == alone
    with LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        assert (
            figures(mirlink.evaluate(scheduler=cluster.scheduler_address, folds=2, **QUICK))
            == alone
        )


def test_a_killed_run_resumes():
    Path("mortal.py").write_text(
        "import os, mirlink\n"
        "class Mortal(mirlink.Model):\n"
        "    def fit(self, train):\n"
        "        self.train = train\n"
        "        with open('fits', 'a') as log: log.write('x')\n"
        "        if os.path.getsize('fits') == 4: os._exit(9)\n"
        "    def score(self): return self.train.popularity()\n"
    )
    command = [
        sys.executable,
        "-m",
        "mirlink",
        "evaluate",
        "--data",
        "example",
        "--model",
        "mortal.py:Mortal",
        "--jobs",
        "1",
    ]
    killed, resumed = (subprocess.run(command, capture_output=True, text=True) for _ in range(2))
    assert (killed.returncode, resumed.returncode) == (9, 0)
    assert "Resuming: 3 of 10" in resumed.stderr
    assert Path("fits").read_text() == "x" * 6


def test_the_report_holds_what_the_figures_come_from():
    evaluation = mirlink.evaluate(out="report", folds=2, jobs=1, **QUICK)
    assert evaluation["model"] == ["ensemble", "popularity"]
    pairs = pd.read_csv("report/predictions.tsv", sep="\t").query(
        "model == 'ensemble' and fold == 1"
    )
    first = next(iter(evaluation.folds()))
    assert reference.roc_auc_score(pairs["label"], pairs["score"]) == pytest.approx(
        first["balanced_auc"]
    )
    assert pairs["precision"].mean() == pytest.approx(first["ap"])
    difference = next(iter(evaluation.differences()))
    assert 0 < difference["low"] < difference["difference"] < difference["high"]
    assert difference["difference"] == pytest.approx(evaluation["auc"][0] - evaluation["auc"][1])
    assert Path("report/report.html").read_text("utf-8").count("data:image/png") == 2


@pytest.mark.parametrize("kind", ["pairs", "diseases", "time"])
@pytest.mark.parametrize("form", ["matrix", "transposed", "rows"])
def test_scores_made_elsewhere(kind, form):
    inside = mirlink.evaluate(data="example", split=kind, holdout=True, export_split="split")
    mirnas, diseases = (
        pd.read_csv(f"split/{name}.tsv", sep="\t").iloc[:, 0] for name in ("mirnas", "diseases")
    )
    train = pd.read_csv("split/fold-1-train.tsv", sep="\t").drop_duplicates(["mirna", "disease"])
    counts = [
        train[labels.name].value_counts().reindex(labels, fill_value=0) + 1
        for labels in (mirnas, diseases)
    ]
    scores = pd.DataFrame(np.outer(*counts), mirnas, diseases).iloc[::-1]
    Path("mine").mkdir()
    {"matrix": scores, "transposed": scores.T, "rows": scores.stack().rename("score")}[form].to_csv(
        "mine/fold-1.csv"
    )
    outside = mirlink.evaluate(split="split", scores="mine")
    assert outside.provenance["split"] == inside.provenance["split"]
    assert outside["ap"] == inside["ap"] * 2
    scores.iloc[1:].to_csv("mine/fold-1.csv")
    with pytest.raises(InputError, match="no score for"):
        mirlink.evaluate(split="split", scores="mine")


def test_an_entry_point_plugs_in(tmp_path, monkeypatch):
    Path("flat.py").write_text(
        "import mirlink\nclass Flat(mirlink.Model):\n"
        "    def fit(self, train): self.is_known = train.is_known\n"
        "    def score(self): return 0 * self.is_known\n"
    )
    Path("flat-1.dist-info").mkdir()
    Path("flat-1.dist-info/METADATA").write_text("Name: flat\nVersion: 1\n")
    Path("flat-1.dist-info/entry_points.txt").write_text("[mirlink.models]\nflat = flat:Flat\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert mirlink.evaluate("flat", data="example", jobs=1)["auc"][0] == 0.5


def test_tuning_never_sees_the_held_out_pairs():
    outer = make_split(simulate(), holdout=True)
    assert not inner_split(outer, 3, 0).data.is_known.ravel()[outer.folds[0].test].any()


def test_a_grid_and_a_search():
    swept = mirlink.tune(
        grid={"steps": [1, 500], "width": ["8"]}, folds=2, jobs=1, out="sweep", **QUICK
    )
    assert swept.best == {"steps": 500, "width": 8}
    assert swept.held_out["model"] == ["ensemble, tuned", "ensemble", "popularity"]
    assert Path("sweep/trials.png").exists()
    first, second = (mirlink.tune(trials=3, folds=2, jobs=1, **QUICK)["ap"] for _ in range(2))
    assert first == second == sorted(first, reverse=True)


@NO_TORCH
@pytest.mark.parametrize(("paper", "n_parts"), [("hgtmda", 6), ("mkfgcnii", 5)])
def test_reproduce_runs_every_part_and_resumes(mini, paper, n_parts):
    own = pd.DataFrame({"mirna": mini.mirnas.all, "disease": "lung cancer"})
    result = mirlink.reproduce(paper, quick=True, jobs=1, validation=own)
    assert len(result.parts) == n_parts
    lung = next(row for row in result.parts["case-studies"] if row["disease"] == "Lung Neoplasms")
    assert lung["leak_free"] == lung["popularity"] == lung["top"]
    fits = {path: path.stat().st_mtime_ns for path in Path(f"reproduce-{paper}/fits").iterdir()}
    again = mirlink.reproduce(paper, quick=True, only="cross-validation")
    assert list(again.parts["cross-validation"]) == list(result.parts["cross-validation"])
    assert fits == {path: path.stat().st_mtime_ns for path in fits}
