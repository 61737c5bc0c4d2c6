"""`rhetorica parse` and `rhetorica segment`."""

from rhetorica.cli import options
from rhetorica.cli.corpus_run import CorpusRun
from rhetorica.cli.destination import Destination
from rhetorica.cli.inputs import Inputs, text_options
from rhetorica.corpora.inventories import load_inventory
from rhetorica.output import TREE
from rhetorica.parsers.job import Job
from rhetorica.parsers.loading import ParserChoice
from rhetorica.paths import files_named
from rhetorica.tree.relations import TYPED_INVENTORIES


def parse(
    paths: options.Inputs,
    model: options.Model = None,
    to: options.To = None,
    output: options.Output = None,
    binary: options.Binary = False,
    paragraphs: options.Paragraphs = None,
    from_: options.From = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = None,
    id_field: options.IdField = None,
    split: options.Split = None,
    encoder: options.Encoder = None,
    device: options.Device = None,
    precision: options.NumberType = None,
    threads: options.Threads = None,
    ray: options.Ray = None,
) -> None:
    """Build the RST tree of each text. Input that has EDUs keeps them.

    After an interruption, the same command goes on from where it stopped.
    """
    reading = text_options(from_, encoding, paragraphs, text_field, id_field, output)
    choice = ParserChoice(model, encoder, device, precision, threads)
    inputs = Inputs(paths, reading, split, choice.files())
    destination = Destination(inputs, output, to, screen_format=TREE, file_format="json")
    _run(Job(choice, binary=binary, paragraphs=paragraphs), inputs, destination, ray)


def segment(
    paths: options.Inputs,
    model: options.Model = None,
    to: options.To = None,
    output: options.Output = None,
    inventory: options.Inventory = None,
    paragraphs: options.Paragraphs = None,
    from_: options.From = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = None,
    id_field: options.IdField = None,
    split: options.Split = None,
    encoder: options.Encoder = None,
    device: options.Device = None,
    precision: options.NumberType = None,
    threads: options.Threads = None,
    ray: options.Ray = None,
) -> None:
    """Cut each text into EDUs, one on each line."""
    reading = text_options(from_, encoding, paragraphs, text_field, id_field, output)
    choice = ParserChoice(model, encoder, device, precision, threads)
    also_read = choice.files() + files_named(inventory, TYPED_INVENTORIES)
    inputs = Inputs(paths, reading, split, also_read)
    destination = Destination(inputs, output, to, screen_format="edus", file_format="edus")
    destination.inventory = load_inventory(inventory)
    if not inventory and destination.format.declares_relations:
        destination.inventory = choice.relation_types()
    _run(Job(choice, segment_only=True, paragraphs=paragraphs), inputs, destination, ray)


def _run(job: Job[ParserChoice], inputs: Inputs, destination: Destination, ray: str | None) -> None:
    CorpusRun(job, inputs, destination, ray).run()
    inputs.exit_if_failed()
