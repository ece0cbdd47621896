import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize(
    "name",
    [
        "README.md",
        "docs/usage.md",
        "docs/dictionaries.md",
        "docs/coarse-words.md",
        "docs/jieba.md",
        "docs/keywords.md",
        "docs/training.md",
        "docs/confidence.md",
        "docs/new-words.md",
        "docs/language-models.md",
        "docs/pinyin.md",
        "docs/workbench.md",
    ],
)
def test_python_examples_run(name):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / name).read_text("utf-8"), re.DOTALL)
    assert examples
    for example in examples:
        exec(example, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([\w./-]+\.\w+)[)#]", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
