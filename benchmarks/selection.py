"""Simulate annotation: do sentences that `select` chooses teach more than random ones?

    python benchmarks/selection.py train.conllu test.conllu

The training treebank plays the raw text, and a sentence's annotation is revealed once it is chosen.
"""

import argparse

import jufa
from jufa.evaluate import evaluate
from jufa.formats import read_sentences
from jufa.pipeline.scoring import predict
from jufa.study import summarise
from jufa.study.learner import Learner
from jufa.study.samples import first_words, shuffled
from jufa.study.tags import quick_tagger
from jufa.treebank import select


def trained(sentences):
    segmenter, parser = (Learner(task).train(sentences) for task in ("segmenter", "parser"))
    return jufa.Pipeline(jufa.Model([segmenter, quick_tagger(sentences), parser]))


def chosen(pool, words, step):
    """A random start, then rounds in which the model so far chooses `step` more words."""
    annotated = first_words(pool, step)
    rest = pool[len(annotated) :]
    for goal in [*range(2 * step, words, step), words]:
        texts = [sentence.text for sentence in rest]
        choices = select(texts, trained(annotated), words=2 * step, annotated=annotated)
        positions = list(dict.fromkeys(choice.position for choice in choices))
        grown = first_words(annotated + [rest[i] for i in positions], goal)
        taken = set(positions[: len(grown) - len(annotated)])
        annotated, rest = grown, [s for i, s in enumerate(rest) if i not in taken]
    return annotated


def scores(sentences, test):
    nlp = trained(sentences)
    from_text = evaluate(test, (s for gold in test for s in nlp.parse(gold.text).sentences))
    return {
        "words": from_text.words,
        "UPOS": from_text.upos,
        "LAS": from_text.las,
        "LAS given tags": evaluate(test, predict(nlp, test, "tags")).las,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("train")
    parser.add_argument("test")
    parser.add_argument("--words", type=int, default=30_000, help="to choose")
    parser.add_argument("--against", type=int, default=40_000, help="random words to compare with")
    parser.add_argument("--step", type=int, default=10_000, help="words in a round")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    train, test = (list(read_sentences(path)) for path in (options.train, options.test))

    rows = []
    for seed in range(options.seeds):
        pool = shuffled(train, seed)
        samples = {f"random {n:,}": first_words(pool, n) for n in (options.words, options.against)}
        samples[f"chosen {options.words:,}"] = chosen(pool, options.words, options.step)
        for name, sentences in samples.items():
            rows.append({"sample": name} | scores(sentences, test))
            print(f"seed {seed}: {rows[-1]}", flush=True)
    for row in summarise(rows, ["sample"], list(rows[0])[1:]):
        print(row)


if __name__ == "__main__":
    main()
