"""The API's requests and answers, as OpenAPI describes them."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from rhetorica.tree.binary import Nuclearity
from rhetorica.tree.document import UNNAMED, Leaves
from rhetorica.tree.text import ParagraphRule

WARNINGS = "Rhetorica-Warnings"
MOST_PAIRS = 10_000


class Text(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str
    id: str = Field(UNNAMED, min_length=1)
    paragraphs: ParagraphRule | None = Field(None, description="What ends a paragraph.")
    binary: bool = Field(False, description="Whether to keep the tree binary.")
    signals: bool = Field(False, description="Whether to find each relation's signals.")
    leaves: Leaves = Field("edus", description="What the tree relates.")


class Pairs(BaseModel):
    model_config = ConfigDict(extra="forbid")

    first: str | None = None
    second: str | None = Field(None, description="The text that follows the first.")
    pairs: list[tuple[str, str]] | None = Field(
        None, max_length=MOST_PAIRS, description="In place of those two, for many at once."
    )
    top: int | None = Field(None, ge=1, description="How many relations to give. By default, all.")


class Relation(BaseModel):
    relation: str
    nuclearity: Nuclearity
    probability: float


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    version: str


class Problem(BaseModel):
    detail: str
    type: str | None = Field(None, description="The kind of error, such as EncodingError.")
    options: dict[str, str | bool | None] = Field(
        {}, description="Parameters that may put it right, each with a value if one is known."
    )


FILE = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}
ANSWERS: dict[int | str, dict[str, Any]] = {
    200: {
        "description": "The document, in the format that `to` names.",
        "content": {
            "application/json": {"schema": {"$ref": "#/components/schemas/Document"}},
            "*/*": {"schema": {"type": "string"}},
        },
        "headers": {
            WARNINGS: {"description": "Any warnings, as a JSON list.", "schema": {"type": "string"}}
        },
    },
    **{
        status: {"model": Problem, "description": description}
        for status, description in (
            (400, "The body does not decode."),
            (401, "The server has a token, and the request lacks it."),
            (403, "The request came from another site's page."),
            (408, "The request took too long to arrive."),
            (413, "The request or its text is too large."),
            (422, "The input cannot be used. The detail says why."),
            (503, "The queue is full, or the text's model cannot be loaded."),
        )
    },
}
RELATIONS = ANSWERS | {
    200: {
        "description": "The relations, the likeliest first. For `pairs`, such a list for each.",
        "model": list[Relation] | list[list[Relation]],
        "headers": ANSWERS[200]["headers"],
    }
}
