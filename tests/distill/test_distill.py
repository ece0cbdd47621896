import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from toy_treebank import treebank
from typer.testing import CliRunner

import jufa
from jufa.cli import app
from jufa.distill import Distillation, label, labelling
from jufa.errors import DataError, UsageError
from jufa.evaluate import evaluate
from jufa.formats import write_sentences
from jufa.pipeline.training import train

LINES = [sentence.text for sentence in treebank()]


@pytest.fixture(scope="module")
def teacher():
    return train("pipeline", treebank(), epochs=3, gold_tags=True)


@pytest.fixture
def job(teacher, tmp_path):
    teacher.save(tmp_path / "teacher")
    (tmp_path / "raw.txt").write_text("\n".join(LINES), encoding="utf-8")
    with (tmp_path / "gold.conllu").open("w", encoding="utf-8") as file:
        write_sentences(treebank(), file)
    raw, options = [tmp_path / "raw.txt"], {"epochs": 3, "gold_tags": True}
    return Distillation("pipeline", [], teacher=tmp_path / "teacher", raw=raw, options=options)


@pytest.fixture
def analysed(monkeypatch):
    """The texts that any pipeline is given."""
    texts, analyse = [], jufa.Pipeline.analyse

    def record(self, text, **options):
        texts.append(text)
        return analyse(self, text, **options)

    monkeypatch.setattr(jufa.Pipeline, "analyse", record)
    return texts


def test_labels_are_the_teachers_analyses_of_each_distinct_line(teacher):
    nlp, line = jufa.Pipeline(teacher), "我买书。你看 报纸。"
    found = [sentence for sentence, _ in label(nlp, [line, "", f" {line}"])]
    assert found == nlp.parse(line).sentences
    assert len(found) == 2


def test_an_interrupted_run_resumes(teacher, tmp_path, monkeypatch, analysed):
    def interrupt(stage, done, total):
        raise KeyboardInterrupt

    nlp = jufa.Pipeline(teacher)
    monkeypatch.setattr(labelling, "LINES_BETWEEN_SAVES", 4)
    with pytest.raises(KeyboardInterrupt):
        label(nlp, LINES[:10], tmp_path / "cache", progress=interrupt)
    resumed = label(nlp, LINES[:10], tmp_path / "cache")
    assert label(nlp, LINES[:10], tmp_path / "cache") == resumed
    assert analysed == LINES[:10]
    assert resumed == label(nlp, LINES[:10])


def test_another_teacher_does_not_get_cached_labels(teacher, tmp_path):
    label(jufa.Pipeline(teacher), ["我买书。"], tmp_path / "cache")
    (found,) = label(jufa.Pipeline(teacher, ["买书"]), ["我买书。"], tmp_path / "cache")
    assert found.sentence.words == ["我", "买书", "。"]


def test_a_file_that_is_no_cache_is_left_alone(teacher, tmp_path):
    (tmp_path / "notes").write_text("mine " * 100)
    with closing(sqlite3.connect(tmp_path / "database")) as other:
        other.execute("CREATE TABLE mine (x)")
    for path in tmp_path / "notes", tmp_path / "database":
        before = path.read_bytes()
        with pytest.raises(DataError, match="label cache"):
            label(jufa.Pipeline(teacher), LINES, path)
        assert path.read_bytes() == before


def test_a_student_learns_from_raw_text_alone_and_its_card_says_so(job, tmp_path):
    student = job.run(tmp_path / "student")
    parsed = [s for doc in jufa.Pipeline(student).pipe(LINES) for s in doc.sentences]
    assert evaluate(treebank(), parsed).las > 95
    assert "model-labelled" in student.card["note"]


def test_the_threshold_drops_the_doubtful_sentences(job, teacher, tmp_path):
    lines = ["我买书。", "甲乙丙丁戊己庚辛"]
    sure, doubtful = (found.confidence for found in label(jufa.Pipeline(teacher), lines))
    assert sure > doubtful
    job.raw[0].write_text("\n".join(lines), encoding="utf-8")
    student = replace(job, base=job.teacher, min_confidence=sure).run(tmp_path / "student")
    assert student.card["distillation"]["kept"]["sentences"] == 1
    with pytest.raises(DataError, match="lower --min-confidence"):
        replace(job, min_confidence=1.1).run(tmp_path / "student")


def test_bad_calls_are_refused_before_labelling(job, teacher, tmp_path, analysed):
    jufa.Model(teacher.parts[:1]).save(tmp_path / "segmenter")
    (tmp_path / "empty.txt").write_text("\n")
    for change, output, error, message in [
        ({"raw": [tmp_path / "gold.conllu"]}, "student", DataError, "give it to --gold"),
        ({"raw": [tmp_path / "empty.txt"]}, "student", DataError, "holds no text"),
        ({"teacher": tmp_path / "segmenter"}, "student", UsageError, "cannot teach a pipeline"),
        ({}, "teacher", UsageError, "is an input"),
        ({}, "raw.txt", UsageError, "is an input"),
    ]:
        with pytest.raises(error, match=message):
            replace(job, **change).run(tmp_path / output)
    assert not analysed


def test_the_command_takes_several_files_after_one_flag(job, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "more.txt").write_text("她也卖旧车", encoding="gb18030")
    call = "distill --teacher teacher --raw raw.txt more.txt --gold gold.conllu -o student"
    result = CliRunner().invoke(app, f"{call} --task segmenter --dev gold.conllu --json")
    assert json.loads(result.stdout) == {"dev": {"words": 100}}
    assert jufa.load("student").model.card["distillation"]["raw files"] == ["raw.txt", "more.txt"]
    assert (tmp_path / "student.labels").exists()


def test_the_model_may_not_replace_the_user_words(tmp_path):
    (words := tmp_path / "words.txt").write_text("报纸\n", "utf-8")
    line = ["distill", "--teacher", "default", "--raw", "raw.txt", "-u", words, "-o", words]
    assert "is an input" in str(CliRunner().invoke(app, list(map(str, line))).exception)
