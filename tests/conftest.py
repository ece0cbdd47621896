import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def corpora():
    """The folder of public corpora; `oracles` and `text-cases.jsonl` lie beside it."""
    if not os.environ.get("JUFA_CORPORA"):
        pytest.skip("set JUFA_CORPORA to the folder of public corpora")
    return Path(os.environ["JUFA_CORPORA"]).resolve()
