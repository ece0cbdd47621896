import pytest

import jufa.jieba
import jufa.jieba.analyse


@pytest.fixture
def tokenizer():
    return jufa.jieba.Tokenizer()


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    jieba = pytest.importorskip("jieba", reason="jieba itself is the oracle: pip install jieba")
    jieba.dt.tmp_dir = str(tmp_path_factory.mktemp("jieba"))
    pytest.importorskip("jieba.analyse")
    return jieba
