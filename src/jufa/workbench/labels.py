"""A scheme's tags and relations, as the workbench checks and offers them."""

from typing import Any

from jufa.treebank import Scheme, load_scheme


def is_label(text: str) -> bool:
    """Whether it can fill a cell of CoNLL-U."""
    return text.split() == [text] and text.isprintable() and text != "_" and len(text) <= 60


def has_tag(scheme: Scheme, tag: str) -> bool:
    return not scheme.tags or tag in scheme.tags


def has_relation(scheme: Scheme, relation: str) -> bool:
    return not scheme.relations or scheme.explain(relation) is not None


def describe_scheme(scheme: Scheme) -> dict[str, Any]:
    """Where a scheme allows any tag or any relation, UD's are offered."""
    ud = load_scheme("ud")
    lists = {"tags": scheme.tags or ud.tags, "labels": scheme.relations or ud.relations}
    return {"name": scheme.name} | {
        key: [{"name": name, **about._asdict()} for name, about in entries.items()]
        for key, entries in lists.items()
    }
