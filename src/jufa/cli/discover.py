"""`jufa discover`"""

from json import dumps
from typing import Annotated

from typer import Option

from jufa.cli.display import note
from jufa.cli.options import Encoding, Inputs, Json, ModelPath, Output, UserWords, load_pipeline
from jufa.files import atomic_write, refuse_overwriting
from jufa.formats.word_lists import read_word_list
from jufa.segmenters.discovery import MAX_LENGTH, MIN_COUNT, MIN_SCORE


def discover(
    files: Inputs = None,
    model: ModelPath = None,
    output: Output = None,
    known: Annotated[
        list[str] | None, Option(metavar="FILE", help="Words not to list, such as rejected ones.")
    ] = None,
    min_count: Annotated[int, Option(help="Leave out words seen less often.")] = MIN_COUNT,
    max_length: Annotated[int, Option(help="The most characters in a word.")] = MAX_LENGTH,
    min_score: Annotated[
        float, Option(help="0 to 1; higher lists fewer, surer words.")
    ] = MIN_SCORE,
    compounds: Annotated[
        bool, Option(help="Also list fixed terms that the model's standard splits.")
    ] = True,
    user_words: UserWords = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Find words in raw text that the model misses, and write a user dictionary to review."""
    from jufa.pipeline.corpora import read_raw

    refuse_overwriting(known or (), output)
    nlp = load_pipeline(model, user_words, output, files)
    with atomic_write(output) as out:
        found = nlp.discover(
            (line for path in files or ["-"] for line in read_raw(path, encoding)),
            known={entry.word for path in known or () for entry in read_word_list(path)},
            min_count=min_count,
            max_length=max_length,
            min_score=min_score,
            compounds=compounds,
        )
        if json:
            out.write(dumps([new._asdict() for new in found], ensure_ascii=False, indent=2) + "\n")
        else:
            out.writelines(f"{new.word} {new.frequency}\n" for new in found)
    if not found:
        note("found no new words; give more text, or lower --min-count or --min-score")
