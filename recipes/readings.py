"""The pinyin lexicon: the open lexicons' words, read by CC-CEDICT and pypinyin."""

import math
import re
from collections import Counter, defaultdict
from pathlib import Path

import lexicons
from pypinyin import Style, lazy_pinyin, pinyin

from jufa.files import read_lines
from jufa.lm.pinyin.lexicon import Entry, Lexicon, Sound, Sounds
from jufa.text.folding import Folding

HAN = [chr(code) for code in (0x3007, *range(0x3400, 0x4DC0), *range(0x4E00, 0xA000))]
WORD = re.compile("[\u3007\u3400-\u9fff]{1,7}")
NUMBERED = {"style": Style.TONE3, "neutral_tone_with_five": True}
# Counts on the scale of jieba's dictionary, for the words that it lacks.
IN_CEDICT, IN_THUOCL = 20, 3
# The least P(reading | character), by who lists the reading.
NEUTRAL_IN_CEDICT, READING_IN_CEDICT, RARE_READING = 0.3, 0.02, 0.001

Reading = tuple[Sound, ...]


def build_lexicon(corpora: Path) -> Lexicon:
    listed = cedict_readings(corpora)
    counts = word_counts(corpora, listed)
    readings = {word: word_readings(word, listed) for word in counts if len(word) > 1}
    usage: Counter[Sound] = Counter()
    for word, ways in readings.items():
        for way in ways:
            usage.update(dict.fromkeys(way, counts[word] / len(ways)))
    by_character = {c: character_readings(c, usage, listed) for c in HAN}
    scores = {sound: score for ways in by_character.values() for sound, score in ways.items()}
    scores = dict.fromkeys(usage, math.log10(RARE_READING)) | scores
    total, entries = counts.total(), []
    for word, count in counts.items():
        prior = math.log10(count / total)
        entries += [Entry(way, 0.0, prior) for way in readings.get(word, ())]
        entries += [Entry((s,), score, prior) for s, score in by_character.get(word, {}).items()]
    return Lexicon.of(Sounds.of(scores), entries)


def reading(word: str, syllables: list[str]) -> Reading:
    """Empty unless each character has a syllable with a tone."""
    syllables = [re.sub("^r5$", "er5", s.lower().replace("u:", "v")) for s in syllables]
    if len(word) != len(syllables) or not all(
        re.fullmatch("(?!xx)[a-z]+[1-5]", s) for s in syllables
    ):
        return ()
    return tuple(Sound(s[:-1], c, int(s[-1])) for c, s in zip(word, syllables, strict=True))


def cedict_readings(corpora: Path) -> dict[str, list[Reading]]:
    listed = defaultdict(list)
    for line in read_lines(corpora / "lexicons/cc-cedict/cedict.txt.gz"):
        if (found := lexicons.CEDICT_LINE.match(line)) and (
            way := reading(found[1], found[2].split())
        ):
            listed[found[1]].append(way)
    return dict(listed)


def word_counts(corpora: Path, listed: dict[str, list[Reading]]) -> Counter[str]:
    """Simplified words, and every character of them alone."""
    counts = Counter({entry.word: IN_THUOCL for entry in lexicons.thuocl(corpora)})
    counts |= Counter(dict.fromkeys(listed, IN_CEDICT))
    counts |= Counter({entry.word: entry.frequency or 1 for entry in lexicons.jieba(corpora)})
    fold = Folding.standard()
    words = [w for w in counts if WORD.fullmatch(w) and (w in listed or fold(w) == w)]
    return Counter(dict.fromkeys("".join(words), 1) | {word: counts[word] for word in words})


def word_readings(word: str, listed: dict[str, list[Reading]]) -> list[Reading]:
    """Of two that differ only in tone, CC-CEDICT's is kept."""
    ways = [reading(word, lazy_pinyin(word, **NUMBERED)), *listed.get(word, ())]
    return list({tuple(sound.syllable for sound in way): way for way in ways if way}.values())


def character_readings(
    character: str, usage: Counter[Sound], listed: dict[str, list[Reading]]
) -> dict[Sound, float]:
    """pypinyin's first reading scores 0, and any other its share of the uses in words."""
    syllables = pinyin(character, heteronym=True, **NUMBERED)[0]
    known = [sound for syllable in syllables for sound in reading(character, [syllable])]
    least = dict.fromkeys(known, RARE_READING)
    for (sound,) in listed.get(character, ()):
        least[sound] = NEUTRAL_IN_CEDICT if sound.tone == 5 else READING_IN_CEDICT
    least |= dict.fromkeys(known[:1], 1.0)
    uses = 1 + sum(usage[sound] for sound in least)
    return {sound: math.log10(max(share, usage[sound] / uses)) for sound, share in least.items()}
