"""Fetching a pretrained encoder, and cutting it down to the time that there is to train it."""

import re
from typing import Any

from transformers import AutoConfig, AutoModel, AutoTokenizer, logging

from jufa.errors import UsageError
from jufa.neural.inputs import Vocabulary

LONGEST_WINDOW = 256


def load_encoder(name: str, layers: int | None, frozen_layers: int) -> tuple[Any, Vocabulary]:
    """The lowest `layers` of a BERT-like encoder, with the lowest `frozen_layers` fixed."""
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        depth = config.num_hidden_layers
        config.num_hidden_layers = min(layers or depth, depth)
        encoder = AutoModel.from_pretrained(
            name, config=config, dtype="float32", trust_remote_code=False
        )
    except (OSError, ValueError, AttributeError) as error:
        reason = str(error).strip().partition("\n")[0]
        remedy = "give the name of a model on huggingface.co, or a folder that holds one"
        raise UsageError(f"cannot load the encoder {name!r}; {remedy} ({reason})") from error
    if layers is not None and not 1 <= layers <= depth:
        raise UsageError(f"layers must be from 1 to {depth} for this encoder, not {layers}")
    if not 0 <= frozen_layers <= config.num_hidden_layers:
        raise UsageError(f"frozen layers must be from 0 to {config.num_hidden_layers}")
    special = tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.unk_token_id
    if None in special:
        raise UsageError(f"{name!r} is not a BERT-like encoder; try google-bert/bert-base-chinese")

    for path, parameter in encoder.named_parameters():
        layer = re.search(r"\.(\d+)\.", path)
        parameter.requires_grad = (int(layer[1]) if layer else 0) >= frozen_layers
    # RoBERTa spends two positions on padding, and every encoder two on its opening and closing.
    window = min(config.max_position_embeddings - 4, LONGEST_WINDOW)
    return encoder, Vocabulary.of(tokenizer.get_vocab(), *special, window)
