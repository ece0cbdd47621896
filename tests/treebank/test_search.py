import pytest

from jufa.errors import UsageError
from jufa.treebank import query

SENTENCE = (
    "我/PRON/2/nsubj 说/VERB/0/root 書/NOUN/5/nsubj:pass 被/AUX/5/aux 偷/VERB/2/ccomp ./PUNCT/9/p"
)


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ({"form": "书"}, "書"),
        ({"form": "."}, "."),
        ({"form": "书|說", "regex": True}, "書"),
        ({"tag": ["AUX", "PRON"]}, "我被"),
        ({"relation": "nsubj"}, "我"),
        ({"relation": "nsubj.*", "regex": True}, "我書"),
        ({"head_form": "說"}, "我偷"),
        ({"head_tag": "VERB", "head_relation": "ccomp", "tag": "NOUN"}, "書"),
    ],
)
def test_conditions(tree, conditions, expected):
    assert "".join(match.token.text for match in query([tree(SENTENCE)], **conditions)) == expected


def test_context(tree):
    (match,) = query([tree(SENTENCE)], relation="root")
    assert (match.context(2), match.head) == ((["我"], ["書", "被"]), None)


@pytest.mark.parametrize("conditions", [{}, {"form": "(", "regex": True}])
def test_bad_queries_fail_before_reading(conditions):
    with pytest.raises(UsageError):
        query([], **conditions)
