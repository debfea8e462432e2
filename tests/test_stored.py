"""What users saved with an earlier release opens, whole, and answers."""

from pathlib import Path

import numpy as np
import pytest

import mirlink
from mirlink.storage.bundle import Bundle

STORED = Path(__file__).with_name("stored")
SIMULATED, NAMED = STORED / "model-format-1.mirlink", STORED / "model-format-1-named.mirlink"


def test_a_format_1_model_keeps_its_scores_and_reports():
    predictor, old = mirlink.train(model=SIMULATED), Bundle.load(SIMULATED)
    assert np.array_equal(predictor.scores, old.arrays["predictor/scores"])
    assert predictor.data.evidence.category.tolist() == old.facts["data"]["evidence"]["category"]
    assert predictor.restored().score() == pytest.approx(predictor.scores, rel=1e-3)
    assert len(mirlink.predict(all=True, model=predictor)) == 24 * 9


def test_a_format_1_model_with_real_names_gives_the_answers_that_it_gave(real):
    """Its pairs are made up. The expected figures are those that release 0.1.0 printed."""
    glioma, scurvy = (mirlink.predict(name, model=NAMED, top=3) for name in ("glioma", "scurvy"))
    assert glioma["mirna"] == ["hsa-mir-29a", "hsa-let-7b", "hsa-mir-126"]
    assert scurvy["mirna"] == ["hsa-mir-222", "hsa-mir-221", "hsa-mir-146a"]
    assert scurvy["score"] == pytest.approx([0.0839, 0.0830, 0.0807], rel=0.01)
    unseen = mirlink.predict(mirna="mir-9", model=NAMED, top=3)
    assert unseen["score"] == pytest.approx([0.0472, 0.0460, 0.0435], rel=0.01)
    assert mirlink.explain("mir-21", "asthma", model=NAMED).section("paper")[0]["pmids"] == "9720"
    for disease in ("glioma", "scurvy"):
        found = mirlink.explain("mir-29a", disease, model=NAMED)
        odds = np.exp(
            sum(row["value"] for row in found.section("contribution") + found.section("baseline"))
        )
        assert odds / (1 + odds) == pytest.approx(found.pair["score"], rel=0.01)


def test_a_format_1_model_can_be_saved_again_and_take_further_pairs(real):
    mirlink.train(model=NAMED, out="again.mirlink")
    first, second = (mirlink.predict("scurvy", model=one) for one in (NAMED, "again.mirlink"))
    assert list(first) == list(second)
    Path("mine.csv").write_text("mirna,disease\nmir-29a,glioma\n")
    assert "hsa-mir-29a" not in mirlink.predict("glioma", model=NAMED, add="mine.csv")["mirna"]


def test_a_feature_that_cannot_be_worked_out_is_refused():
    bundle = Bundle.load(SIMULATED)
    bundle.facts["predictor"]["networks"]["inputs"][3] = "mirna:atlas.level"
    bundle.save("later.mirlink")
    with pytest.raises(mirlink.MirlinkError, match=r'"mirna:atlas\.level"'):
        mirlink.train(model="later.mirlink").restored().score()


def test_a_format_2_model_and_split_open_whole():
    predictor = mirlink.train(model=STORED / "model-format-2.mirlink")
    assert predictor.restored().score() == pytest.approx(predictor.scores, rel=1e-3)
    assert all(map(predictor.parts, ("seen", "new_mirna", "new_disease", "new_both")))
    evaluation = mirlink.evaluate("popularity", split=STORED / "split-format-2.mirlink", jobs=1)
    assert evaluation.split.sha256 == (STORED / "split-format-2.sha256").read_text().strip()
