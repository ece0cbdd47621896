"""The scores against the official scorer, on outputs spoilt at random."""

import io
import random

import pytest
from udtools import udeval

from jufa.evaluate import evaluate
from jufa.formats import read_sentences, sentences_from_blocks

OFFICIAL_NAMES = {
    "words": "Words",
    "upos": "UPOS",
    "xpos": "XPOS",
    "uas": "UAS",
    "las": "LAS",
    "sentences": "Sentences",
}


def assert_official(gold, predicted):
    official = udeval.evaluate(
        *(udeval.load_conllu(io.StringIO(t), "", {}) for t in (gold, predicted))
    )
    ours = evaluate(*(sentences_from_blocks([t], "", "conllu") for t in (gold, predicted)))
    for name, official_name in OFFICIAL_NAMES.items():
        assert ours.to_dict()[name] == float(f"{100 * official[official_name].f1:.2f}"), name
    assert ours.precision == pytest.approx(100 * official["Words"].precision)
    assert ours.recall == pytest.approx(100 * official["Words"].recall)
    return ours


def random_analysis(text, rng, multiword_rate):
    """CoNLL-U with random tokens, sentences, tags and trees over a tiny inventory."""
    tokens = []
    while text:
        size = rng.choice([1, 1, 2, 3])
        form, text = text[:size], text[size:]
        multiword = rng.random() < multiword_rate
        tokens.append((form, rng.choices("abAB", k=rng.choice([2, 3])) if multiword else [form]))
    lines = []
    while tokens:
        size = rng.randint(1, 6)
        sentence, tokens = tokens[:size], tokens[size:]
        word_id = 0
        for form, words in sentence:
            if len(words) > 1:
                lines.append(f"{word_id + 1}-{word_id + len(words)}\t{form}" + "\t_" * 8)
            for word in words:
                word_id += 1
                head = rng.randint(max(1, word_id - 2), word_id - 1) if word_id > 1 else 0
                upos, xpos = rng.choice(["NOUN", "VERB"]), rng.choice("nv")
                deprel = rng.choice(["nmod", "nmod:tmod", "obj"])
                lines.append(f"{word_id}\t{word}\t_\t{upos}\t{xpos}\t_\t{head}\t{deprel}\t_\t_")
        lines.append("")
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("rates", [(0, 0), (0.3, 0), (0, 0.3), (0.3, 0.3), (0.9, 0.9)])
def test_random_analyses_of_one_text(rates):
    rng = random.Random(0)
    for _ in range(150):
        text = "".join(rng.choices("ab", k=rng.randint(1, 30)))
        assert_official(*(random_analysis(text, rng, rate) for rate in rates))


def spoil(sentences, rng):
    """CoNLL-U of the same text with some words split, tags and arcs changed, sentences joined."""
    joined = []
    for sentence in sentences:
        surface = {
            first: (stop, form) for first, stop, form in sentence.extras.get("multiword", ())
        }
        rows, resume = [], 0
        for token in sentence:
            row = [token.text, token.upos, token.xpos or "_", token.head, token.deprel]
            if token.index in surface:
                resume, row[0] = surface[token.index]
            elif token.index < resume:
                row[0] = ""
            rows.append(row)
        if joined and rng.random() < 0.1:
            base = len(joined[-1])
            joined[-1] += [[*row[:3], row[3] and row[3] + base, row[4]] for row in rows]
        else:
            joined.append(rows)

    lines = []
    for rows in joined:
        words, new_ids = [], {0: 0}
        for old_id, (form, *cells) in enumerate(rows, 1):
            form = form.replace(" ", "")
            new_ids[old_id] = len(words) + bool(form)
            pieces = [form[:1], form[1:]] if rng.random() < 0.1 else [form]
            words += [[piece, *cells] for piece in pieces if piece]
        heads = [new_ids[word[3]] for word in words]
        root = heads.index(min(heads)) + 1
        heads[root - 1] = 0
        for word_id in range(1, len(words) + 1):
            seen, ancestor = set(), word_id
            while ancestor and ancestor not in seen:
                seen.add(ancestor)
                ancestor = heads[ancestor - 1]
            if word_id != root and (ancestor or not heads[word_id - 1] or rng.random() < 0.1):
                heads[word_id - 1] = root
        for word_id, (form, upos, xpos, _, deprel) in enumerate(words, 1):
            upos, xpos, deprel = (c if rng.random() < 0.9 else "X" for c in (upos, xpos, deprel))
            cells = word_id, form, "_", upos, xpos, "_", heads[word_id - 1], deprel, "_", "_"
            lines.append("\t".join(map(str, cells)))
        lines.append("")
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("treebank", ["gsdsimp", "english-ewt"])
def test_spoilt_treebank(corpora, treebank):
    path = corpora / "ud" / treebank / "test.conllu"
    gold, predicted = path.read_text("utf-8"), spoil(read_sentences(path), random.Random(0))
    scores = assert_official(gold, predicted)
    assert 50 < scores.las < scores.uas < scores.words < 99
    assert_official(predicted, gold)
