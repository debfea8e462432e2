import pytest
from hypothesis import given
from hypothesis import strategies as st

import mirlink
from miniature import PRECURSORS, TREES
from mirlink.names.disease_index import read_aliases


@pytest.mark.parametrize(
    ("text", "name"),
    [
        *(
            (text, "hsa-mir-21")
            for text in ("MIR21", "miR-21-5p", "microRNA-21", "hsa.miR.21.5p", "hsa_miR_21_3p")
        ),
        *(
            (text, "hsa-mir-21")
            for text in ("miR‑21", "miR–21*", " mir 21\u00a0", "hsa-miR-21-5p.1", "MI0000004")
        ),
        ("hsa-mir-125b-2", "hsa-mir-125b"),
        ("hsa-miR-125b-1-3p", "hsa-mir-125b"),
        ("miR-125a", "hsa-mir-125a"),
        ("MIR181A2", "hsa-mir-181a"),
        *((text, "hsa-let-7a") for text in ("MIRLET7A1", "miR-let-7a", "miRNA let-7a")),
        ("human miR-21", "hsa-mir-21"),
        ("MIMAT0000001", "hsa-let-7a"),
        ("mir-203", "hsa-mir-203a"),
        ("mir-210", "hsa-mir-210"),  # also a former name of mir-155 here
        ("miR-21-5p/3p", "hsa-mir-21"),
    ],
)
def test_mirna_spellings(mini, text, name):
    assert mini.mirnas.resolve(text).name == name


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("mir-29", ("hsa-mir-29a", "hsa-mir-29b")),
        ("let-7", ("hsa-let-7a", "hsa-let-7b")),
        ("hsa-miR-192-5p/215-5p", ("hsa-mir-192", "hsa-mir-215")),
        ("miR-125a/b", ("hsa-mir-125a", "hsa-mir-125b")),
        ("miR-221/99999", ("hsa-mir-221",)),
    ],
)
def test_ambiguous_mirnas(mini, text, options):
    found = mini.mirnas.resolve(text)
    assert (found.name, found.match, found.options) == ("", "ambiguous", options)


@pytest.mark.parametrize(
    "text",
    [
        "mmu-miR-21-5p",
        "mmu.mir.21",
        "rnomir21",
        "mir-720",
        "mir-21-7",
        "mir-21a",
        "mir-2",
        "21",
        "",
    ],
)
def test_near_and_foreign_mirnas_are_not_taken(mini, text):
    found = mini.mirnas.resolve(text)
    assert (found.name, found.match) == ("", "unknown")


def test_an_arm_of_one_locus_says_so(mini):
    assert "hsa-mir-219a-1 only" in mini.mirnas.resolve("miR-219a-1-3p").note
    assert mini.mirnas.resolve("miR-219a-5p").note == ""


@given(
    st.sampled_from(PRECURSORS),
    st.sampled_from("-._ –‑"),
    st.sampled_from([str.upper, str.lower, str.title]),
    st.booleans(),
)
def test_separators_case_and_prefix_never_matter(mini, precursor, separator, case, prefixed):
    text = case("hsa-" * prefixed + precursor).replace("-", separator)
    assert mini.mirnas.resolve(text).name == "hsa-" + "-".join(precursor.split("-")[:2])


@pytest.mark.parametrize(
    ("text", "name", "match"),
    [
        ("neoplasms, LUNG", "Lung Neoplasms", "heading"),
        ("Ménière's disease", "Meniere Disease", "heading"),
        ("Oesophageal neoplasm", "Esophageal Neoplasms", "heading"),
        ("NSCLC", "Carcinoma, Non-Small-Cell Lung", "alias"),
        ("type 2 diabetes", "Diabetes Mellitus, Type 2", "alias"),
        ("cardiac failure", "Heart Failure", "synonym"),
        ("MESH:D000002", "Lung Neoplasms", "id"),
        ("DOID:77", "Lung Neoplasms", "id"),
        ("non-small cell lung cancer (NSCLC)", "Carcinoma, Non-Small-Cell Lung", "alias"),
        ("lung cancer (SCLC)", "", "unknown"),
        ("weak heart", "", "ambiguous"),
        ("Lung", "", "unknown"),
    ],
)
def test_diseases(mini, text, name, match):
    found = mini.diseases.resolve(text)
    assert (found.name, found.match) == (name, match)


@given(st.sampled_from(list(TREES)[:-1]), st.randoms())
def test_word_order_never_matters(mini, heading, random):
    words = heading.upper().split()
    random.shuffle(words)
    assert mini.diseases.resolve("  ".join(words)).name == heading


@given(
    st.text(max_size=30)
    | st.from_regex(r"(hsa-)?(mir|let)-?\d{0,3}[a-c/+*().5p-]{0,8}", fullmatch=True)
)
def test_any_text_gets_one_consistent_row(mini, text):
    for kind in ("mirna", "disease"):
        (row,) = mirlink.resolve(kind, [text])
        assert row["input"] == text
        assert bool(row["name"]) == (row["match"] not in ("ambiguous", "unknown"))


def test_near_names_are_suggested(mini):
    (row,) = mirlink.resolve("disease", "Gliomma")
    assert (row["name"], row["suggestions"].split("; ")[0]) == ("", "Glioma")


def test_an_alias_with_a_parent_is_in_the_hierarchy(mini):
    steps = mini.diseases.ancestors(mini.diseases.resolve("oral squamous cell carcinoma").name)
    assert (steps["Mouth Neoplasms"], steps["Neoplasms"]) == (1, 2)


def test_every_alias_points_to_something_real(real):
    names, headings = real.diseases, set(real.diseases.headings)
    for name, relation, targets in read_aliases():
        assert [names.resolve(target).name for target in targets] == targets
        assert all(headings & set(names.ancestors(target)) for target in targets)
        found = names.resolve(name)
        assert list(found.options or [found.name]) == ([name] if relation == "under" else targets)


def test_real_stems_and_renames(real):
    assert {
        real.mirnas.resolve(text).match for text in ("mir-29", "mir-181", "let-7", "mir-200")
    } == {"ambiguous"}
    assert [real.mirnas.resolve(f"mir-{number}").name for number in (203, 451, 499)] == [
        "hsa-mir-203a",
        "hsa-mir-451a",
        "hsa-mir-499a",
    ]
