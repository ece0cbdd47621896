"""What the analysis endpoints take and give, as OpenAPI shows it."""

from typing import Annotated, NotRequired

from pydantic import BaseModel, ConfigDict, Field, StringConstraints
from typing_extensions import TypedDict

MAX_TEXTS = 10_000
MAX_DETAILED = 10_000
"""The most characters to give confidence for, or to draw."""

# Any constraint makes pydantic refuse a lone surrogate, which no reply could hold.
Text = Annotated[str, StringConstraints(min_length=0, max_length=2**20)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class One(Body):
    text: Text = Field(examples=["我喜欢音乐。"])


class Batch(Body):
    texts: list[Text] = Field(max_length=MAX_TEXTS, examples=[["我喜欢音乐。", "明天发货。"]])


class ParseOptions(Body):
    confidence: bool = Field(
        False, description=f"Add probabilities, for up to {MAX_DETAILED} characters."
    )


class ParseOne(One, ParseOptions):
    pass


class ParseBatch(Batch, ParseOptions):
    pass


class Words(TypedDict):
    words: list[str]


class Tags(TypedDict):
    words: list[str]
    tags: list[str]


class Token(TypedDict):
    """Offsets count code points of the whole text. `head` counts from 1, and 0 is the root."""

    text: str
    start: int
    end: int
    upos: str | None
    xpos: str | None
    head: int | None
    deprel: str | None
    confidence: NotRequired[dict[str, float]]


class Tree(TypedDict):
    text: str
    tokens: list[Token]


class Trees(TypedDict):
    sentences: list[Tree]


class Refusal(TypedDict):
    code: str
    message: str
    place: NotRequired[str]
