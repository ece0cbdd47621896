"""What the manual names exists, and what exists is in the manual."""

import re
from pkgutil import resolve_name

import pytest
from manual import COMMANDS, PAGES, PROJECT, ROOT, find_command, prose

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
MANUAL = " ".join(" ".join(page.read_text("utf-8").split()) for page in PAGES)
OTHER_PROGRAMS = ("udvalidate ", "python ", "benchmarks/", "pip ")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def code_spans(page):
    return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose(page))]


def options(command):
    return {name for p in command.params for name in p.opts + p.secondary_opts if name[0] == "-"}


@each_page
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!http)([\w./-]*)#?([\w-]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), (path, anchor)


@each_page
def test_the_commands_options_and_scripts_in_the_text_exist(page):
    every_option = {"--help"}.union(*map(options, COMMANDS.values()))
    for span in code_spans(page):
        words, known = span.split(), every_option
        if span.startswith("jufa "):
            command, arguments = find_command(words)
            if not hasattr(command, "commands"):
                known = options(command) | {"--help"}
            elif arguments:
                assert not arguments[0].islower() or arguments[0][0] == "-", span
        if not span.startswith(OTHER_PROGRAMS):
            assert set(re.findall(r"(?<!\S)--\w[\w-]*", span)) <= known, span
        for script in re.findall(r"\b(?:benchmarks|recipes|tests)/[\w/.]+", span):
            assert (ROOT / script).exists(), span


@each_page
def test_the_python_names_in_the_text_exist(page):
    for span in code_spans(page):
        name = re.match(r"jufa(\.\w+)+", span)
        # A spaCy registry name is no module, and the other two import an extra.
        if name and not span.startswith(("jufa.Tokenizer", "jufa.spacy", "jufa.parallel.cluster")):
            assert resolve_name(name[0]) is not None


def test_every_command_is_documented():
    assert [name for name in COMMANDS if name not in MANUAL] == []


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\((docs/[\w-]+\.md)", prose(ROOT / "README.md")))
    assert listed == {f"docs/{page.name}" for page in ROOT.glob("docs/*.md")}


def test_the_architecture_s_layers_are_those_that_are_enforced():
    (contract,) = (c for c in PROJECT["tool"]["importlinter"]["contracts"] if "layers" in c)
    enforced = [set(re.findall(r"\w+", layer)) for layer in contract["layers"]]
    rows = re.findall(r"^\| \w+ \| (`.*?`) \|", prose(ROOT / "docs/architecture.md"), re.MULTILINE)
    described = [set(re.findall(r"\w+", step)) for row in rows for step in row.split(">")]
    assert described == enforced
