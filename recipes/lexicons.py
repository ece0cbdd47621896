"""The open lexicons, as the entries that the trainers take."""

import re
from pathlib import Path

from jufa.files import read_lines
from jufa.formats.word_lists import Entry, read_word_list

CEDICT_LINE = re.compile(r"\S+ (\S+) \[(.*?)\] /(.*)/")
# CC-CEDICT has no tags, but its English glosses give the part of speech away.
GLOSS_CLUES = {
    "verb": r"^to ",
    "counted": r"^CL:",
    "classifier": r"^classifier",
    "surname": r"^surname",
    "adverb": r"^\w+ly$",
    "adjective": r"^\w+(ous|ful|ive|able|ible|less|ic|al|ant|ent|ed|[^l]y)$",
    "noun": r"^(an? |the )|^[\w ]+(tion|ment|ness|ity|er|or|ist|ism|ship|ance|ence|ure|[^s]s)$",
}


def jieba(folder: Path) -> list[Entry]:
    return list(read_word_list(folder / "lexicons/jieba/dict.txt"))


def thuocl(folder: Path) -> list[Entry]:
    """Each word is tagged with the subject of its list."""
    return [
        Entry(line.split("\t")[0].strip(), None, path.stem.removeprefix("THUOCL_"))
        for path in sorted(folder.glob("lexicons/thuocl/THUOCL_*.txt"))
        for line in read_lines(path)
        if line.strip()
    ]


def cedict(folder: Path) -> list[Entry]:
    clues: dict[str, set[str]] = {}
    for line in read_lines(folder / "lexicons/cc-cedict/cedict.txt.gz"):
        if found := CEDICT_LINE.match(line):
            word, pinyin, glosses = found.groups()
            clues.setdefault(word, set()).update(_clues(pinyin, glosses))
    return [Entry(word, None, "+".join(sorted(names)) or "plain") for word, names in clues.items()]


def _clues(pinyin: str, glosses: str) -> set[str]:
    if pinyin[:1].isupper() and not glosses.startswith("surname"):
        return {"name"}
    senses = [sense.strip() for sense in re.split("[/;]", re.sub(r"\(.*?\)", "", glosses))]
    found = {
        next((name for name, clue in GLOSS_CLUES.items() if re.search(clue, sense)), "")
        for sense in senses
    }
    return found - {""}
