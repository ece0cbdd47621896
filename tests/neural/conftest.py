import pytest
from toy_treebank import treebank

PIECES = "[PAD] [UNK] [CLS] [SEP] [MASK] 她 旧 车 卖 ， , 「 1990 19 9 ok 書 報"


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """A folder with a tiny randomly initialised BERT, whose window is 20 units."""
    torch = pytest.importorskip("torch")
    transformers = pytest.importorskip("transformers")
    characters = sorted({character for s in treebank() for character in s.text})
    pieces = {piece: i for i, piece in enumerate([*PIECES.split(), *characters])}
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=3,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=24,
    )
    folder = tmp_path_factory.mktemp("encoder")
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    transformers.BertTokenizer(pieces).save_pretrained(folder)
    return str(folder)
