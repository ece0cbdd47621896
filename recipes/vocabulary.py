"""Build the vocabulary that ships in the package, from the open corpora alone.

python recipes/vocabulary.py CORPORA [-o FILE] [-m MODEL]

The thresholds were chosen on pd1998/dev.txt and bakeoff2005/msr_training_tenth.txt, from which
nothing is counted.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product
from pathlib import Path
from typing import Annotated

import lexicons
import numpy as np
import typer

import jufa
from jufa.files import read_lines
from jufa.formats import read_sentences
from jufa.formats.word_lists import Entry
from jufa.model_file import write_state
from jufa.models.vocabulary import KIND, VOCABULARY_PATH
from jufa.segmenters.kernels.joiner import NO_SURNAME, ODDS_SCALE
from jufa.segmenters.vocabulary import (
    COMMON,
    JOINED,
    NAME_DOT,
    NO_STEM,
    ORDINARY,
    SUFFIX,
    Vocabulary,
)
from jufa.text.folding import Folding

SOURCES = {
    "jieba's dictionary, by Sun Junyi": "MIT",
    "THUOCL's historical names, by Tsinghua University's NLP lab": "MIT",
    "CC-CEDICT, published by MDBG": "CC BY-SA 4.0",
    "UD Chinese GSDSimp, by Google and the UD contributors": "CC BY-SA 4.0",
    "Wikipedia's text, by its editors, through CMRC 2018, DRCD and Common Voice": "CC BY-SA",
    "Tatoeba's sentences, by its contributors": "CC BY 2.0 FR",
    "KdConv's dialogues, by Tsinghua University's CoAI group": "Apache-2.0",
    "Laws and regulations of the People's Republic of China": "no copyright",
    "OpenCC's map of traditional to simplified characters": "Apache-2.0",
}
PASSAGE = 500
"""Characters in a document."""
LAW_STEP = 20
"""The laws would outweigh everything else, so only one line in this many is read."""
PADDED = 3
"""The frequency that jieba gives to entries it never counted. Most are phrases, not words."""
PERSON_TAGS = ("nr", "nrfg", "nrt")
NAME_TAGS = (*PERSON_TAGS, "ns")
NAME_CLUES = {
    "nr": re.compile(r"\([^()]*\d\d-\d+( BC)?\)|\(\d{4}-\)|surname|\(name\)"),
    "ns": re.compile(r"\b(city|county|district|province|capital|prefecture|town|township)\b"),
    "nt": re.compile(r"\b(Ministry|University|Bank|Agency)\b"),
}
# Adverbs, pronouns, numbers, prepositions and the like take no suffix.
CLOSED_TAGS = tuple("cdefmpqrstuy")
STATES = ("共和国", "王国", "政府", "市", "省", "州")
HAN = re.compile("[\u3400-\u9fff]+")

fold = Folding.standard()


def passages(corpora: Path) -> Iterator[str]:
    for path in sorted(corpora.glob("raw/*")):
        step = LAW_STEP if path.name.startswith("laws") else 1
        text = fold("\n".join(islice(read_lines(path), 0, None, step)))
        yield from (text[at : at + PASSAGE] for at in range(0, len(text), PASSAGE))


def count_runs(cut: list[list[str]], listed: dict[str, Entry]) -> Counter[str]:
    """How often each entry is one, two or three fine words."""
    runs: Counter[str] = Counter()
    for words in cut:
        pairs = list(map(str.__add__, words, words[1:]))
        runs.update(
            filter(listed.__contains__, [*words, *pairs, *map(str.__add__, pairs, words[2:])])
        )
    return runs


def is_word(entry: Entry, runs: int, in_cedict: bool) -> bool:
    """An entry that is rare in jieba's counts, for how often its string occurs, is a phrase."""
    size, frequency = len(entry.word), entry.frequency or 0
    if re.search("[A-Za-z]", entry.word):  # T恤, C++
        return True
    if frequency <= PADDED:
        return False
    if in_cedict and size <= 3 and entry.tag in ("n", "ns", "nz"):
        return True
    if size == 2:
        return frequency >= 1.5 * (runs + 1) and (in_cedict or frequency >= 10_000)
    return frequency >= (runs + 1) * (1.5 if size == 3 or in_cedict else 9)


def dates() -> list[str]:
    """Years, months and days, in both kinds of numeral. Any digit folds to 0."""
    ones = "一二三四五六七八九"
    numbers = [tens + one for tens in ("", "十", "二十", "三十") for one in ("", *ones)][1:32]
    years = [
        century + "".join(digits)
        for zero in "〇○零"
        for century in ("一八", "一九", f"二{zero}")
        for digits in product(zero + ones, repeat=2)
    ]
    return [
        *(f"{year}年" for year in ["0000", *years]),
        *(n + unit for n in ["0", "00", *numbers[:12]] for unit in ("月", "月份")),
        *(f"{day}日" for day in ["0", "00", *numbers[1:]]),
    ]


def suffixes(corpora: Path, nlp: jufa.Pipeline) -> list[str]:
    """The characters that, as fine words, are nearly always suffixes.

    The treebank is all Wikipedia, so the model's tags on everyday text must agree. They
    rule out 学, for one.
    """
    treebank = read_sentences(corpora / "ud/gsdsimp/train.conllu")
    lines = read_lines(corpora / "raw/tatoeba.txt")
    everyday = (s for line in lines for s in nlp.analyse(line, ["xpos"]).sentences)
    formal, informal = (
        Counter(
            (fold(word), xpos in ("SFN", "SFV"))
            for sentence in sentences
            for word, xpos in zip(sentence.words, sentence.xpos, strict=True)
        )
        for sentences in (treebank, everyday)
    )
    return [
        word
        for (word, suffix), count in formal.items()
        if suffix and len(word) == 1 and count >= max(4, 4 * formal[word, False])
        if informal[word, True] + 15 >= 3 * informal[word, False]
        if word != "们"  # It marks the plural, and no standard joins it.
    ]


def name_odds(
    names: set[str], surnames: set[str], listed: dict[str, Entry], characters: Counter[str]
) -> np.ndarray:
    """How much likelier each character is in a three-character name than elsewhere."""
    names = {name for name in names if len(name) == 3 and name[0] in surnames}
    odds = np.tile([NO_SURNAME / ODDS_SCALE, -4.0], (0x10000, 1))
    words = sum(entry.frequency or 0 for entry in listed.values())
    for surname, count in Counter(name[0] for name in names).items():
        as_word = (listed.get(surname, Entry(surname)).frequency or 0) + 2000
        # A character that is a far likelier word than a surname is not worth a look.
        if count >= 10 and (ratio := count / len(names) / (as_word / words)) > 3:
            odds[ord(surname), 0] = math.log(ratio)
    total = characters.total()
    for given, count in Counter("".join(name[1:] for name in names)).items():
        odds[ord(given), 1] = math.log(count / 2 / len(names) / ((characters[given] + 50) / total))
    return np.round(odds * ODDS_SCALE).astype(np.int8)


def name_endings(listed: dict[str, Entry]) -> dict[str, str]:
    """The last characters of listed names that mostly end those of places, or of organisations."""
    names = [e for e in listed.values() if len(e.word) > 2 and e.tag in (*NAME_TAGS, "nt")]
    totals = Counter(fold(entry.word[-1]) for entry in names)
    uses = Counter((fold(entry.word[-1]), entry.tag) for entry in names)
    return {
        last: tag
        for (last, tag), count in sorted(uses.items())
        if tag in ("ns", "nt") and count >= 10 and 2 * count > totals[last]
    }


def kinds_of_name(corpora: Path) -> dict[str, str]:
    """The tag that CC-CEDICT's gloss suggests for each word that is only ever a proper name."""
    found: dict[str, set[str]] = {}
    for line in read_lines(corpora / "lexicons/cc-cedict/cedict.txt.gz"):
        if parts := lexicons.CEDICT_LINE.match(line):
            word, pinyin, glosses = parts.groups()
            clues = [
                (m.start(), tag) for tag, clue in NAME_CLUES.items() if (m := clue.search(glosses))
            ]
            tag = min(clues)[1] if clues and pinyin[:1].isupper() else ""
            found.setdefault(fold(word), set()).add(tag)
    return {word: tags.pop() for word, tags in found.items() if len(tags) == 1 and len(word) > 1}


def cedict_surnames(corpora: Path) -> set[str]:
    """In any sense, not only the first: 郑, 唐 and 韩 are first of all states."""
    lines = map(
        lexicons.CEDICT_LINE.match, read_lines(corpora / "lexicons/cc-cedict/cedict.txt.gz")
    )
    return {fold(parts[1]) for parts in lines if parts and re.search("(^|[/;] ?)surname", parts[3])}


def mended_tags(
    listed: dict[str, Entry], cedict: dict[str, str], kinds: dict[str, str], people: set[str]
) -> dict[str, str]:
    """jieba's tags, less its habits: places and plain nouns as people, and nouns as verbs."""
    tags = {}
    for word, entry in listed.items():
        tag, clues = entry.tag or "", cedict.get(word, "")
        if tag in ("n", "nz", *PERSON_TAGS) and kinds.get(word):
            tag = tag if tag.startswith(kinds[word]) and kinds[word] == "nr" else kinds[word]
        elif tag in PERSON_TAGS and word not in people:
            if clues == "name" and any(word + ending in listed for ending in STATES):
                tag = "ns"
            elif len(word) > 2 and clues and "name" not in clues:
                tag = "n" if len(word) == 3 else "l"
            elif len(word) > 2 and word.endswith(tuple("省市县镇乡村")):
                tag = "ns"
        elif tag in ("v", "vn") and len(word) > 1 and "verb" not in clues:
            tag = "n" if "counted" in clues or "noun" in clues else tag
        tags[word] = tag
    return tags


def without_documents(corpora: Path, texts: list[str], nlp: jufa.Pipeline) -> Vocabulary:
    entries = sorted(lexicons.jieba(corpora), key=lambda entry: entry.frequency or 0)
    listed = {fold(entry.word): entry for entry in entries}  # the most frequent of those alike
    cedict = {fold(entry.word): entry.tag or "" for entry in lexicons.cedict(corpora)}
    runs = count_runs([nlp.cut(text) for text in texts], listed)
    people = {fold(entry.word) for entry in lexicons.thuocl(corpora) if entry.tag == "lishimingren"}
    mended = mended_tags(listed, cedict, kinds_of_name(corpora), people)
    roles = {
        word: JOINED * (len(word) > 1 and is_word(entry, runs[word], word in cedict))
        | COMMON
        * (len(word) == 2 and (entry.frequency or 0) >= 50 and mended[word] not in PERSON_TAGS)
        | ORDINARY * (entry.tag in ("nz", *NAME_TAGS) and cedict.get(word, "name") != "name")
        | NO_STEM * (len(word) in (2, 3) and (entry.tag or "").startswith(CLOSED_TAGS))
        for word, entry in sorted(listed.items(), key=lambda item: -(item[1].frequency or 0))
    }
    for role, words in (
        (JOINED | NO_STEM, dates()),
        (SUFFIX, suffixes(corpora, nlp)),
        (NAME_DOT, "·•・‧"),
    ):
        roles |= {word: roles.get(word, 0) | role for word in map(fold, words)}
    names = {word for word, entry in listed.items() if entry.tag in ("nr", "nrfg")}
    names = {name for name in names if listed[name].frequency != PADDED}
    surnames = cedict_surnames(corpora)
    surnames -= {word for word, tag in mended.items() if tag in ("p", "r")}  # 向, 那
    rows = [listed.get(word, Entry(word)) for word in roles]
    tag_names, tags = np.unique([mended.get(word, "") for word in roles], return_inverse=True)
    return Vocabulary(
        fold,
        "".join(f"{word}\n" for word in roles),
        np.array(list(roles.values()), np.uint8),
        np.array([entry.frequency or 0 for entry in rows], np.int32),
        tags.astype(np.uint16),
        tag_names.tolist(),
        np.zeros(len(rows), np.uint16),
        0,
        name_odds(
            set(filter(HAN.fullmatch, names | people)), surnames, listed, Counter("".join(texts))
        ),
        name_endings(listed),
        {},
    )


def with_documents(vocabulary: Vocabulary, texts: list[str], nlp: jufa.Pipeline) -> Vocabulary:
    """Unlisted words are added if several passages hold them."""
    counts: Counter[str] = Counter()
    for text in texts:
        counts.update({word for word, _, _ in nlp.cutter.nested(text, None, vocabulary.joiner)})
    new = sorted(w for w, n in counts.items() if n >= 3 and vocabulary.matcher.get(w) is None)
    longer = vocabulary.with_words(new)
    documents = np.array([counts[word] for word in longer.words.split("\n")[:-1]], np.uint16)
    return replace(longer, documents=documents, document_count=len(texts))


def main(
    corpora: Path,
    output: Annotated[Path, typer.Option("-o")] = VOCABULARY_PATH,
    model: Annotated[Path | None, typer.Option("-m", help="What cuts the raw text.")] = None,
) -> None:
    nlp, texts = jufa.load(model), list(passages(corpora))
    vocabulary = with_documents(without_documents(corpora, texts, nlp), texts, nlp)
    card = {
        "name": "jufa vocabulary",
        "terms": "CC BY-SA 4.0; see NOTICE.md beside it in the package",
        "sources": SOURCES,
        "words": len(vocabulary.roles),
        "joined": int(np.count_nonzero(vocabulary.roles & JOINED)),
        "passages": {"count": len(texts), "characters each": PASSAGE, "words": "model-labelled"},
        "note": "A few thresholds were chosen on People's Daily 1998's dev split and a tenth of "
        "MSR's training set. Nothing was counted from either.",
        "recipe": {"command": "python recipes/vocabulary.py CORPORA"},
    }
    write_state(output, KIND, replace(vocabulary, card=card).to_state())


if __name__ == "__main__":
    typer.run(main)
