"""`jufa search`"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option, Typer

from jufa.cli.display import note, print_json, print_table
from jufa.cli.options import (
    Encoding,
    Json,
    ModelPath,
    RecordFormat,
    TextField,
    UserWords,
    load_pipeline,
)
from jufa.errors import DataError
from jufa.files import atomic_write, refuse_overwriting

app = Typer(no_args_is_help=True, rich_markup_mode=None, help="Index text, search it and score it.")


class Kind(StrEnum):
    words = "words"
    bigrams = "bigrams"
    both = "both"


class Ranking(StrEnum):
    bm25 = "bm25"
    tfidf = "tfidf"


IndexPath = Annotated[str, Argument(metavar="INDEX", help="From `jufa search index`.")]
RankingName = Annotated[Ranking, Option(help="How documents are scored.")]


@app.command()
def index(
    inputs: Annotated[
        list[str],
        Argument(metavar="INPUT...", help="Text, JSON Lines or Parquet: files, folders or -."),
    ],
    output: Annotated[str, Option("--output", "-o", metavar="INDEX", help="The file to write.")],
    terms: Annotated[Kind, Option(help="What to index.")] = Kind.both,
    field: TextField = "text",
    id_field: Annotated[
        str | None, Option(metavar="NAME", help="By default id or _id, and else FILE:LINE.")
    ] = None,
    model: ModelPath = None,
    user_words: UserWords = None,
    input_format: RecordFormat = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Make an index in which each line or record is a document."""
    from jufa.formats.jsonl import json_line
    from jufa.formats.records import describe_reject, find_files
    from jufa.model_file import state_bytes
    from jufa.search import Index, Terms
    from jufa.search.index import FILE_KIND
    from jufa.search.sources import read_documents

    files = find_files(inputs)
    nlp = load_pipeline(model, user_words, output, files)
    rejects: list[dict[str, Any]] = []
    rejects_path = Path(f"{output}.rejects.ndjson")
    refuse_overwriting(files, rejects_path)
    with atomic_write(output, binary=True) as file:  # A bad path fails before the long work.
        documents = read_documents(files, rejects.append, field, id_field, input_format, encoding)
        built = Index.build(documents, Terms(terms.value, nlp))
        if not built:
            raise DataError(describe_reject(rejects[0]) if rejects else "no documents; give some")
        file.write(state_bytes(FILE_KIND, built.to_state()))
    summary = {"documents": len(built), "terms": len(built.keys), "rejected": len(rejects)}
    if json:
        print_json(summary)
    note(f"{output}: {', '.join(f'{name} {count:,}' for name, count in summary.items())}")
    rejects_path.unlink(missing_ok=True)
    if rejects:
        with atomic_write(rejects_path) as out:
            out.writelines(map(json_line, rejects))
        note(f"see {rejects_path}; the first is {describe_reject(rejects[0])}")
        raise Exit(1)


@app.command()
def query(
    path: IndexPath,
    words: Annotated[list[str], Argument(metavar="QUERY...", help="Plain text; no operators.")],
    top: Annotated[int, Option("--top", "-k", min=1, help="How many documents.")] = 10,
    ranking: RankingName = Ranking.bm25,
    json: Json = False,
) -> None:
    """Show the best documents, with the matches marked."""
    from typer import style

    from jufa.formats.terminal import printable
    from jufa.search import Index
    from jufa.search.highlights import snippet

    hits = Index.load(path).search(" ".join(words), top, ranking)
    if json:
        print_json([hit._asdict() for hit in hits])
        return
    with atomic_write(None) as out:
        mark = style("{}", "red", bold=True) if out.isatty() else "【{}】"
        for rank, hit in enumerate(hits, 1):
            pieces = snippet(printable(hit.text), hit.highlights)
            shown = "".join(mark.format(piece) if match else piece for piece, match in pieces)
            out.write(f"{rank}. {printable(hit.id)}  {hit.score:.3f}\n   {shown}\n")
    if not hits:
        note("no document matches")


@app.command("eval")
def score(
    path: IndexPath,
    queries: Annotated[str, Argument(metavar="QUERIES", help="Lines of an id, a tab and a query.")],
    qrels: Annotated[str, Argument(metavar="QRELS", help="Lines of: query 0 document grade.")],
    top: Annotated[
        int, Option("--top", "-k", min=1, help="The cut-off for precision, recall and nDCG.")
    ] = 10,
    ranking: RankingName = Ranking.bm25,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Score the index by precision, recall, MRR and nDCG, against TREC-style judgements."""
    from jufa.search import Index, evaluate
    from jufa.search.sources import read_judgements, read_queries

    loaded = Index.load(path)
    asked, judgements = read_queries(queries, encoding), read_judgements(qrels, encoding)
    scores = evaluate(loaded, asked, judgements, top, ranking)
    relevant = {d for grades in judgements.values() for d, grade in grades.items() if grade > 0}
    if absent := relevant.difference(loaded.ids.all):
        note(f"{len(absent):,} relevant documents are not in the index, such as {min(absent)!r}")
    if json:
        print_json({"queries": len(judgements), "top": top, **scores})
    else:
        header = "queries", f"precision@{top}", f"recall@{top}", "MRR", f"nDCG@{top}"
        print_table(header, [[len(judgements), *(f"{value:.4f}" for value in scores.values())]])
