"""The arguments and options that several commands share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, TypedDict

import typer

from rhetorica.analysis.measures import Counting
from rhetorica.analysis.scoring.scorer import Labels
from rhetorica.api.runs.output_formats import OUTPUT_FORMATS, output_format
from rhetorica.api.runs.rows import RowFormat
from rhetorica.cli.console import for_commands
from rhetorica.errors import InputError
from rhetorica.files.registry import FORMATS, format_named
from rhetorica.files.source import checked_encoding
from rhetorica.models.storage.settings import Precision
from rhetorica.tree.document import Leaves
from rhetorica.tree.text import ParagraphRule


@contextmanager
def checking_arguments() -> Iterator[None]:
    """What is refused here is a mistake in the command, and is shown with its usage."""
    try:
        yield
    except InputError as error:
        raise typer.BadParameter(for_commands(error)) from None


def _checking(check: Callable[[str], str]) -> Callable[[str | None], str | None]:
    def callback(name: str | None) -> str | None:
        with checking_arguments():
            return name and check(name)

    return callback


# Typer would refuse the whole command for one unreadable path. `given_path` does the checking.
def path_argument(help: str, metavar: str | None = None) -> Any:
    return typer.Argument(metavar=metavar, help=help, readable=False)


def path_option(metavar: str, help: str, *flags: str) -> Any:
    return typer.Option(*flags, metavar=metavar, help=help, readable=False)


def output_option(metavar: str, help: str) -> Any:
    return path_option(metavar, help, "-o", "--output")


Inputs = Annotated[list[Path], path_argument("Files or folders, or - for standard input.", "INPUT")]
To = Annotated[
    str | None,
    typer.Option(
        "--to",
        metavar="FORMAT",
        callback=_checking(output_format),
        help=f"The output's format: {', '.join(OUTPUT_FORMATS)}.",
    ),
]
Output = Annotated[
    str | None,
    typer.Option(
        "-o",
        "--output",
        metavar="PATH",
        help="A file, or a folder for a file per document. Without it, standard output.",
    ),
]
RowsTo = Annotated[
    RowFormat | None, typer.Option("--to", help="The output's format, if no extension tells.")
]
RowsOutput = Annotated[
    str | None,
    typer.Option("-o", "--output", metavar="FILE", help="Without it, standard output."),
]
Inventory = Annotated[
    str | None,
    typer.Option(
        metavar="NAME|FILE",
        help="The relations that an annotator is offered: gum, gum7, those that a tree file "
        "declares, a sheet with the columns relation, type and definition, or one of the model's.",
    ),
]
ModelInventory = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Which relations to give, if the model has several sets."),
]
FIELDS = "folder, subfolder, genre, a record's field, or a column of a sheet beside the files"
Counts = Annotated[
    Counting | None,
    typer.Option(
        help="Count relations as the parser expected them, or in each tree. By default the first, "
        "if every document has such an estimate."
    ),
]
AsGroups = Annotated[
    bool, typer.Option("--as-groups", help="Take the numbers of --by as the names of groups.")
]
Port = Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="With 0, any free one.")]
Folding = Annotated[
    Leaves, typer.Option(help="With sentences, trees are folded to relate only those.")
]
Binary = Annotated[bool, typer.Option("--binary", help="Write binary trees.")]
Signals = Annotated[
    bool,
    typer.Option("--signals", help="Find signals for raw texts, and for trees that have none."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Relations = Annotated[
    str | None,
    typer.Option(
        metavar="MAP",
        help="Rename relations: gum-classes, rstdt-classes, gum-to-rstdt, rstdt-to-gum, "
        "gum-to-disrpt, or a file with an old and a new name on each line.",
    ),
]
Model = Annotated[
    str | None,
    typer.Option(
        metavar="NAME|FOLDER",
        help="By default gum-en for English, and multilingual for other languages. Or en-large, "
        "en-small, a folder that train has written, or a baseline: right-branching, "
        "left-branching, right-branching-nested.",
    ),
]
Encoder = Annotated[
    Path | None,
    path_option("FOLDER", "A copy of the encoder, to use instead of the hub's."),
]
Device = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="cpu (the default), cuda, mps, or auto for any GPU."),
]
AnyDevice = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="cpu, cuda or mps. By default a GPU, if there is one."),
]
Threads = Annotated[int | None, typer.Option(metavar="N", min=1, help="The cores to use.")]
Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Replace even files that hold a person's decisions.")
]
Gold = Annotated[Path, path_argument("A file, a folder, or a treebank's release.")]
Predicted = Annotated[Path, path_argument("The same documents, in any format.")]
RelationLabels = Annotated[
    Labels, typer.Option(help="Compare relations by class, or by their own names.")
]
Ray = Annotated[
    str | None,
    typer.Option(
        metavar="[ADDRESS]",
        help="Run on the Ray cluster at HOST:PORT or auto. With no address, on a new local one. "
        "Then --threads is for each worker.",
    ),
]


class ReadingSources(TypedDict):
    """Each group of options has the names of the library's arguments."""

    format: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="FORMAT",
            callback=_checking(lambda name: format_named(name).name),
            help=f"The input's format, if its extension does not tell: {', '.join(FORMATS)}.",
        ),
    ]
    encoding: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            callback=_checking(checked_encoding),
            help="The input's encoding, if not UTF-8.",
        ),
    ]
    paragraphs: Annotated[
        ParagraphRule | None,
        typer.Option(
            help="What ends a paragraph in raw text. By default a blank line does; in a text "
            "with none, so does a line break after a finished sentence. With none, a <P> in rs3 "
            "stays text."
        ),
    ]
    whole: Annotated[
        bool,
        typer.Option(
            "--whole", help="Keep what is not prose too, such as references and name blocks."
        ),
    ]
    speaker: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this speaker's turns of a transcript.")
    ]
    text_field: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="The column or field with the text, if not text. Repeat it if there are several.",
        ),
    ]
    id_field: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The column or field with the id, if not id."),
    ]
    split: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this split of a corpus, such as test.")
    ]
    metadata: Annotated[
        Path | None,
        path_option("SHEET", "The sheet that describes the files, if it does not lie beside them."),
    ]


class Reading(ReadingSources):
    annotator: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Whose trees to read, where several people made them."),
    ]


class Running(TypedDict):
    model: Model
    encoder: Encoder
    device: Device
    precision: Annotated[
        Precision | None,
        typer.Option(help="On a CPU, int8 is the default. float32 is exact, and slower."),
    ]
    threads: Threads


class Parsing(Running, Reading):
    pass
