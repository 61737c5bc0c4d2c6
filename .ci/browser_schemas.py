"""Write the server's schemas into a folder, as OpenAPI files for `make lint-browser`.

A field with a default is optional in what the server takes, and always there in what it sends. So
each direction has a file. A third has the JSON document, which leaves its defaults out.
"""

import json
import sys
from pathlib import Path
from typing import Any, get_args, get_type_hints

import msgspec

from rhetorica.server.editor.page import Line
from rhetorica.server.editor.requests import AnyRequest
from rhetorica.tree.json_form import json_schemas

REFERENCE = "#/components/schemas/{name}"


def schemas_of(*types: type) -> dict[str, Any]:
    return msgspec.json.schema_components(types, ref_template=REFERENCE)[1]


def main(folder: Path) -> None:
    requests = {request.__name__: request for request in get_args(AnyRequest)}
    answers = {name: get_type_hints(each.answer)["return"] for name, each in requests.items()}
    taken = schemas_of(msgspec.defstruct("Requests", requests.items()))
    sent = schemas_of(msgspec.defstruct("Answers", answers.items()), Line)
    for name, schema in sent.items():
        if name != Line.__name__ and "properties" in schema:
            schema["required"] = list(schema["properties"])
    folder.mkdir(parents=True, exist_ok=True)
    for name, schemas in ("taken", taken), ("sent", sent), ("stored", json_schemas(REFERENCE)):
        description = {"openapi": "3.1.0", "components": {"schemas": schemas}}
        (folder / f"{name}.json").write_text(json.dumps(description), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
