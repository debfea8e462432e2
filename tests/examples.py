"""Find the examples in the docs, and compare the output that they show with the real one."""

import doctest
import re
import shlex
from decimal import Decimal

RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE = 0.01, 0.002  # BLAS differs between machines

_DECIMAL = re.compile(r"(?<![\w.-])(-?\d+\.\d+(?:e[-+]\d+)?)")


def blocks(page):
    """The language, title and text of each fenced block."""
    pattern = r'^```(\w*)(?: title="(.+?)")?\n((?s:.*?))^```'
    return re.findall(pattern, page.read_text("utf-8"), re.MULTILINE)


def has_examples(page):
    return any(
        language in ("python", "pycon") or (language == "console" and commands(text))
        for language, _, text in blocks(page)
    )


def commands(text):
    """The arguments of each `$ mirlink` line, and the output shown below it."""
    entries = re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.MULTILINE)
    return [
        (shlex.split(line, comments=True)[1:], shown.strip())
        for line, _, shown in (entry.partition("\n") for entry in entries)
        if line.startswith("mirlink ")
    ]


def matches(shown, output):
    """`...` stands for anything, spacing does not matter, and decimals may differ a little."""
    pieces, output, position = shown.strip().split("..."), f" {output.strip()} ", 0
    pieces[0] = f" {pieces[0]}"
    pieces[-1] += " "
    for index, piece in enumerate(pieces):
        parts = _DECIMAL.split(piece)
        words = [r"\s+".join(map(re.escape, re.split(r"\s+", part))) for part in parts[::2]]
        pattern = r"\A" * (index == 0) + _DECIMAL.pattern.join(words)
        pattern += r"\Z" * (index == len(pieces) - 1)
        near = (
            found
            for found in re.compile(f"(?=({pattern}))").finditer(output, position)
            if all(map(_is_near, parts[1::2], found.groups()[1:]))
        )
        if not (found := next(near, None)):
            return False
        position = found.start() + len(found[1].rstrip())
    return True


def _is_near(shown, real):
    last_digit = 10.0 ** Decimal(shown).as_tuple().exponent
    slack = (
        last_digit,
        RELATIVE_TOLERANCE * abs(float(real)),
        ABSOLUTE_TOLERANCE * ("e" not in shown),
    )
    return abs(float(shown) - float(real)) <= max(slack) * (1 + 1e-9)


class _Checker(doctest.OutputChecker):
    def check_output(self, want, got, optionflags):
        return super().check_output(want, got, optionflags) or matches(want, got)


def run_doctest(text, name, names):
    """Run the `>>>` lines of a text. An exception that they do not expect is raised as it is."""
    test = doctest.DocTestParser().get_doctest(text, names, name, name, 0)
    runner = doctest.DebugRunner(_Checker(), verbose=False, optionflags=doctest.ELLIPSIS)
    try:
        runner.run(test, clear_globs=False)
    except doctest.UnexpectedException as failure:
        raise failure.exc_info[1] from None
    except doctest.DocTestFailure as failure:
        raise AssertionError(f"{failure.example.source}gave\n{failure.got}") from None
    names.update(test.globs)
