"""`jufa advise`"""

from typing import Annotated

from typer import Option

from jufa.cli.display import print_json, progress_bars
from jufa.cli.options import Encoding, Json, TextOrCorpusFormat
from jufa.cli.study import Studied
from jufa.files import atomic_write


def advise(
    general: Annotated[str, Option(metavar="TREEBANK", help="The general corpus.")],
    domain: Annotated[str, Option(metavar="FILE", help="Raw text, or a small corpus.")],
    task: Studied = None,
    input_format: TextOrCorpusFormat = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Say whether a domain needs its own treebank, and of about how many sentences."""
    from jufa import study
    from jufa.formats.either import read_text_or_corpus
    from jufa.pipeline.corpora import read_corpus

    with progress_bars() as progress:
        advice = study.advise(
            read_corpus(general, None, encoding),
            read_text_or_corpus(domain, input_format, encoding),
            task=task and task.value,
            progress=progress,
        )
    if json:
        print_json(advice.to_dict())
        return
    with atomic_write(None) as out:
        out.write(f"{advice.summary} [{advice.basis}]\n\n")
        out.writelines(f"[{basis}] {text}\n" for basis, text in advice.statements)
