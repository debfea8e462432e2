"""Print the tables of docs/shortlist.md: python benchmarks/shortlist.py [--data NAME]"""

import argparse

import mirlink
from mirlink.assays.proof import compare, prove
from mirlink.results.result import Result


def interval(estimate, form):
    return f"{estimate.value:{form}} ({estimate.low:{form}} to {estimate.high:{form}})"


def measures(proof):
    for one in proof.measures:
        form = ".3f" if one.name == "average_precision" else ".1%"
        yield {
            "measure": one.title,
            "shortlist": interval(one.shortlist, form),
            "baseline": f"{interval(one.baseline, form)}, {one.baseline_name}",
            "ratio": interval(one.ratio, ".2f"),
        }


def cohorts(proof):
    for test in proof.cohorts:
        ours, popularity = test.figures["changed"]
        yield {
            "cohort": test.cohort,
            "new": test.candidates,
            "changed": test.n_changed,
            "top 20": f"{ours:.0%}",
            "popularity": f"{popularity:.0%}",
            "settings": "{}, {}".format(*test.choice),
        }


def studies(proof):
    independent = [test for test in proof.studies if test.is_independent]
    for label, tests in (("cannot reuse TCGA", independent), ("all", proof.studies)):
        organs = [test.organ for test in tests]
        for baseline in ("popularity", "chance"):
            figures = [(test.shortlist, getattr(test, baseline)) for test in tests]
            ours, theirs, ratio = compare(figures, organs)
            yield {
                "studies": f"{label}: {len(tests)} of {len(set(organs))} organs",
                "shortlist": interval(ours, ".1%"),
                "baseline": f"{interval(theirs, '.1%')}, {baseline}",
                "ratio": interval(ratio, ".2f"),
            }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data")
    data = mirlink.load_data(parser.parse_args().data)
    proof = prove(data)
    print(data)
    for table in (measures, cohorts, studies):
        print(f"\n{Result(Result.columns_of(list(table(proof))))}")


if __name__ == "__main__":
    main()
