from jufa.component import Training
from jufa.errors import Place
from jufa.pipeline.training import train
from jufa.text import Sentence


def test_a_dev_label_never_seen_in_training_is_only_a_warning(caplog):
    corpus = [Sentence.from_words(["我", "来"], xpos=["r", "v"])]
    dev = [*corpus, Sentence.from_words(["我", "呀"], xpos=["r", "y"], place=Place("dev", 2))]
    train("tagger", corpus, Training(corpus))
    assert not caplog.messages
    assert train("tagger", corpus, Training(dev)).fills("xpos")
    assert caplog.messages == [
        "dev:2: 1 dev word(s) have xpos never seen in training ('y'); they count as errors"
    ]
