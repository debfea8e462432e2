"""A user's associations and similarities, in the forms in which the field ships them."""

import hashlib
import io
import logging
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.io import savemat
from scipy.spatial.distance import cdist

import mirlink
from miniature import write_workbook
from mirlink.errors import InputError
from mirlink.loading.load import read_own_data
from mirlink.tables.upload import Upload

MIRNAS = ["hsa-mir-21", "hsa-mir-155", "hsa-mir-210", "hsa-mir-192", "hsa-mir-215"]
DISEASES = ["Carcinoma, Non-Small-Cell Lung", "Glioma", "Heart Failure", "Mouth Neoplasms"]
NAMES = {"mirna_names": MIRNAS, "disease_names": DISEASES}
KNOWN = np.array([[1, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 0], [1, 1, 0, 0], [0, 0, 0, 1]])
LISTED = np.argwhere(KNOWN)
EXPECTED = {(MIRNAS[row], DISEASES[column]) for row, column in LISTED}

pytestmark = pytest.mark.usefixtures("mini")


def file(text, name="mine.csv"):
    return Upload(name, text.encode())


def pairs_in(data):
    return {(data.mirnas[i], data.diseases[j]) for i, j in np.argwhere(data.is_known)}


def pairs_of(source, **options):
    return pairs_in(mirlink.load_data(source, **options))


def labelled(header, yes, no):
    return file(f"mirna,disease,{header}\nmiR-21,glioma,{yes}\nmiR-155,glioma,{no}\n")


@pytest.mark.parametrize(
    "source",
    [
        labelled("class", 1, 0),
        labelled("label", "positive", "negative"),
        labelled("y", 1, -1),
        labelled("Known", "yes", ""),
    ],
)
def test_negatives_are_no_associations(source):
    data = mirlink.load_data(source)
    assert pairs_in(data) == {("hsa-mir-21", "Glioma")}
    assert "labels in column" in data.notes[0]


@pytest.mark.parametrize("source", [labelled("real", 1, 0), labelled("class", "case", "decoy")])
def test_a_column_that_may_hold_labels_is_never_passed_over(source):
    with pytest.raises(InputError, match="may tell associations from negatives"):
        mirlink.load_data(source)
    assert len(pairs_of(source, label_column="none")) == 2
    assert len(pairs_of(labelled("real", 1, 0), label_column="real")) == 1


@pytest.mark.parametrize("data", [None, "hmdd", "other.csv"])
def test_added_pairs_take_the_chosen_columns(mini, data):
    source = file("feature,dx,site,notes\nmiR-21-3p,glioma,Oslo,hi\n")
    added = read_own_data(source, mini, {"data": data, "disease_column": "dx"})
    assert pairs_in(added) == {("hsa-mir-21", "Glioma")}


def test_a_column_of_the_data_file_is_not_forced_on_added_pairs(mini):
    options = {"data": "other.csv", "disease_column": "1", "mirna_column": "feature"}
    assert read_own_data(file("mirna,disease\nmiR-21,glioma"), mini, options).diseases == (
        "Glioma",
    )


def test_a_matrix_with_a_row_named_cancer():
    text = ",H19,MALAT1,HOTAIR\nAIDS,1,0,0\ncancer,1,0,1\nglioma,0,1,1\nmelanoma,0,1,0\n"
    data = mirlink.load_data(file(text))
    assert (data.mirnas, data.shape, data.known.sum()) == (("H19", "HOTAIR", "MALAT1"), (3, 4), 6)
    assert "4 diseases (rows) by 3 miRNAs" in data.notes[0]
    assert "No miRNA name resolves" in data.notes[-1]


def test_numbered_pairs_stay_as_given():
    source = file("7\t5\n2\t1\n3\t2\n4\t3\n")
    found = pairs_of(source, mirna_column="1", disease_column="2")
    assert found == {("7", "5"), ("2", "1"), ("3", "2"), ("4", "3")}
    with pytest.raises(InputError, match="which column is which"):
        mirlink.load_data(source)


SAVERS = {
    "a.csv": lambda path, array: np.savetxt(path, array, "%d", ","),
    "floats.txt": np.savetxt,
    "a.txt.gz": lambda path, array: np.savetxt(path, array, "%5d", "\t"),
    "a.npy": np.save,
    "a.npz": lambda path, array: np.savez(path, A=array),
    "sparse.npz": lambda path, array: sparse.save_npz(path, sparse.csr_array(array)),
    "a.mat": lambda path, array: savemat(path, {"A": array.astype(float)}),
    "sparse.mat": lambda path, array: savemat(path, {"A": sparse.csc_array(array)}),
    "a.xlsx": lambda path, array: write_workbook(Path(path), array.tolist()),
}


@pytest.mark.parametrize("name", SAVERS)
@pytest.mark.parametrize("array", [KNOWN, KNOWN.T, LISTED, LISTED[:, ::-1] + 1])
def test_a_file_of_numbers_with_names(name, array):
    SAVERS[name](name, array)
    data = mirlink.load_data(name, **NAMES)
    assert (pairs_in(data), data.shape) == (EXPECTED, (5, 4))
    assert data.checksums[name] == hashlib.sha256(Path(name).read_bytes()).hexdigest()


@pytest.mark.parametrize(
    "source",
    [
        KNOWN.astype(bool),
        KNOWN.T.tolist(),
        sparse.coo_matrix(KNOWN),
        LISTED.T,
        np.array([(*place, value) for place, value in np.ndenumerate(KNOWN)]),
        pd.DataFrame(KNOWN),
        pd.DataFrame(KNOWN, MIRNAS),
        pd.DataFrame(KNOWN.T, DISEASES),
        file(pd.DataFrame(KNOWN).to_csv()),
        file(pd.DataFrame(KNOWN, columns=DISEASES).assign(**{"": MIRNAS}).to_csv(index=False)),
        file(pd.DataFrame(KNOWN).to_csv(index=False)),
        file(pd.DataFrame(KNOWN, columns=DISEASES).to_csv(index=False)),
        file(pd.DataFrame(KNOWN, range(1, 6), ["V1", "V2", "V3", "V4"]).to_csv(index_label=False)),
        file(pd.DataFrame(LISTED[:, ::-1], columns=["disease_idx", "miRNA_idx"]).to_csv()),
    ],
)
def test_arrays_and_what_pandas_and_r_make_of_them(source):
    assert pairs_of(source, **NAMES) == EXPECTED


@given(
    st.sampled_from(["{name}", '"{name}"', "{n}\t{name}", '{n},"{name}"', "{n};{name}"]),
    st.booleans(),
    st.booleans(),
    st.booleans(),
)
def test_name_files_however_saved(line, is_headed, is_reversed, is_listed):
    def names(labels, header):
        lines = [line.format(n=n, name=name) for n, name in enumerate(labels, 1)]
        lines = lines[::-1] if is_reversed and "{n}" in line else lines
        return file("\n".join([line.format(n="Num.", name=header)] * is_headed + lines))

    files = {"mirna_names": names(MIRNAS, "miRNA"), "disease_names": names(DISEASES, "Name")}
    assert pairs_of(LISTED + 1 if is_listed else KNOWN, **files) == EXPECTED


def test_one_matlab_file_for_everything(cli):
    cells = {name: np.array(labels, object) for name, labels in NAMES.items()}
    savemat("all.mat", {"A": KNOWN, "SM": np.full((5, 5), 0.5), **cells})
    options = ["--mirna-names", "all.mat:mirna_names", "--disease-names", "all.mat:disease_names"]
    options += ["--similarity", "mirna_mine=all.mat:SM", "--model", "popularity"]
    assert "Choose one as all.mat:NAME" in cli("train", "--data=all.mat", *options, "--out=m").err
    assert "would overwrite" in cli("train", "--data=all.mat:A", *options, "--out=all.mat").err
    assert cli("train", "--data=all.mat:A", *options, "--out=m").code == 0
    data = mirlink.train(model="m").data
    assert (pairs_in(data), data.similarities["mirna_mine"][0, 1]) == (EXPECTED, 0.5)


def test_a_matrix_without_names_is_numbered_and_says_so():
    data = mirlink.load_data(KNOWN)
    assert np.array_equal(data.known, KNOWN)
    assert "5 miRNAs (rows)" in data.notes[0]
    assert sum("are empty" in note for note in data.notes) == 2


@pytest.mark.parametrize("array", [KNOWN, LISTED])
def test_a_label_that_stands_twice_is_kept_twice(array):
    names = NAMES | {"disease_names": ["Glioma", *DISEASES[1:]]}
    assert np.array_equal(mirlink.load_data(array, **names, keep_names=True).known, KNOWN)
    assert mirlink.load_data(array, **names).shape == (5, 3)


def saved(save, *arguments, **options):
    save(buffer := io.BytesIO(), *arguments, **options)
    return Upload("saved", buffer.getvalue())


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        (KNOWN, {"mirna_names": MIRNAS[:3]}, "5 rows and 4 columns, but .* 3 names"),
        (KNOWN, {"mirna_names": DISEASES, "disease_names": MIRNAS}, "holds miRNAs"),
        (KNOWN * 0.5, NAMES, 'row 1, column 1: "0.5" is not 0 or 1'),
        (file("1,0,1,0\n0,1,0,0\n0,1"), {}, "row 3, column 3"),
        (file(",a,b,c\nmir-21,0,1,1\nmir-155,1,0,1\nSource: us"), {}, "row 4.*no values"),
        (KNOWN[0], NAMES, "shape"),
        (np.array([[1, 2], [4, 3]]), NAMES, "which column is which"),
        (np.array([[1, 2], [4, 3]]), NAMES | {"mirna_column": "1"}, "from 0 or from 1"),
        (np.array([[1, 2], [9, 3]]), NAMES, "row 2: no name has the number 9"),
        (sparse.coo_array((10**6, 10**6)), {}, "over the limit"),
        (saved(np.save, np.array([{}, {}])), {}, "never loaded"),
        (saved(np.savez, A=np.array([{}, {}])), {}, "never loaded"),
        (Upload("new.mat", b"MATLAB 7.3 MAT-file"), {}, "-v7"),
        ("hmdd", NAMES, "label your own"),
    ],
)
def test_what_cannot_be_read_names_its_cause(source, options, cause):
    with pytest.raises(InputError, match=cause):
        mirlink.load_data(source, **options)


@given(st.sampled_from([np.save, np.savez, lambda to, a: savemat(to, {"A": a})]), st.data())
def test_a_file_of_arrays_cut_short_is_refused(save, draws):
    content = saved(save, KNOWN).content
    with pytest.raises(InputError, match="cut"):
        mirlink.load_data(Upload("cut", content[: draws.draw(st.integers(8, len(content) - 9))]))


def test_a_similarity_is_aligned_by_label_and_hashed():
    labels = ["miR-21", "hsa-mir-125b-1", "hsa-mir-125b-2", "hsa-mir-210"]
    values = [[1, 0.2, 0.4, 0.9], [0.2, 1, 0.8, 0.9], [0.4, 0.8, 1, 0.9], [0.9, 0.9, 0.9, 1]]
    pd.DataFrame(values, labels, labels).iloc[:, ::-1].to_csv("s.csv")
    pairs = [("mir-125b", "Glioma"), ("mir-155", "Glioma"), ("mir-21", "Glioma")]
    data = mirlink.load_data(pairs, similarity={"mirna_mine": "s.csv"})
    view = mirlink.view(data, "mirna_mine")
    assert view.labels == ("hsa-mir-125b", "hsa-mir-155", "hsa-mir-21")
    assert view.values == pytest.approx(np.array([[1, 0, 0.3], [0, 1, 0], [0.3, 0, 1]]))
    assert all(f'such as "hsa-mir-{n}"' in " ".join(data.notes) for n in (155, 210, "125b"))
    assert hashlib.sha256(Path("s.csv").read_bytes()).hexdigest() in data.checksums.values()
    assert data.digest != mirlink.load_data(pairs).digest


@pytest.mark.parametrize(
    ("source", "options"), [(KNOWN, NAMES), (pd.DataFrame(KNOWN, MIRNAS, DISEASES), {})]
)
def test_an_unlabelled_similarity_follows_the_order_of_the_matrix(source, options):
    values = np.add.outer(range(5), range(5)) / 10
    data = mirlink.load_data(source, **options, similarity={"mirna_sequence": values})
    served = mirlink.view(data, "mirna_sequence").to_pandas()
    assert list(served.index) != MIRNAS
    assert served.loc[MIRNAS, MIRNAS].to_numpy() == pytest.approx(values)


@pytest.mark.parametrize(
    ("similarity", "cause"),
    [
        ({"mine": np.eye(4)}, 'Start it with "mirna_"'),
        ({"mirna_a": np.eye(4)}, "without labels"),
        ({"mirna_a": KNOWN}, "square"),
        ({"mirna_a": np.eye(4) * 2}, "row 1, column 1.*between 0 and 1"),
        ({"mirna_a": np.eye(4) * np.nan}, "between 0 and 1"),
        ({"mirna_a": pd.DataFrame(np.eye(4), DISEASES, DISEASES)}, "none of its labels"),
        ({"mirna_a": pd.DataFrame(np.eye(4), MIRNAS[:4], MIRNAS[1:])}, "different labels"),
    ],
)
def test_a_bad_similarity_names_its_cause(similarity, cause):
    with pytest.raises(InputError, match=cause):
        mirlink.load_data(sorted(EXPECTED), similarity=similarity)


@pytest.mark.parametrize("is_shuffled", [False, True])
def test_a_kernel_of_the_full_matrix_gets_a_warning(caplog, is_shuffled):
    known = mirlink.load_data("example").known
    profiles = np.random.default_rng(0).permutation(known) if is_shuffled else known
    kernel = np.exp(-cdist(profiles, profiles, "sqeuclidean") / 20)
    with caplog.at_level(logging.WARNING):
        data = mirlink.load_data("example", similarity={"mirna_mine": kernel})
    assert ("may leak" in data.notes[-1]) == ("gives held-out" in caplog.text) != is_shuffled


def test_half_a_similarity_gets_a_note():
    data = mirlink.load_data(KNOWN, **NAMES, similarity={"mirna_a": np.tri(5)})
    assert "not symmetric" in data.notes[-1]
