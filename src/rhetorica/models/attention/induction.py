"""From an encoder's name and some of its heads to a parser."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from rhetorica._support.paths import StrPath, given_path
from rhetorica.errors import InputError, first_line, require_extra
from rhetorica.models.attention.settings import DEFAULT_STRIDE, AttentionSettings, Head, heads_named
from rhetorica.models.loading import ParserChoice
from rhetorica.models.storage.folder import name_of
from rhetorica.parsing.decoding.rules import (
    Constraint,
    Decoder,
    Root,
    Rules,
    Scoring,
    Ties,
    check_size,
    levels_of,
)
from rhetorica.parsing.makers import Maker
from rhetorica.parsing.parser import Parser
from rhetorica.tree.document import Document

# Treebanks average 8 to 11, so a text that is refused on this count would be refused anyway.
_MOST_WORDS_PER_EDU = 15


@dataclass(frozen=True, kw_only=True)
class InductionChoice(ParserChoice):
    """Attention builds the trees, and `model` only cuts a raw text into EDUs.

    `advance` is told how many of a document's windows are done, and how many it has.
    """

    attention: AttentionSettings
    heads: tuple[Head, ...]
    decoder: Decoder
    rules: Rules
    cache: bool = True
    advance: Callable[[int, int], None] = lambda done, total: None

    def load(self, report: Callable[[str], None] = lambda step: None) -> Parser:
        require_extra("induce", "inducing trees")
        from rhetorica.models.attention.parser import AttentionParser, single_heads
        from rhetorica.models.attention.sources import load_source
        from rhetorica.models.neural.networks.hardware import use_threads

        use_threads(self.threads)
        source = load_source(self.attention, self.device, self.cache, self.advance)
        heads, helper = single_heads(self.heads, source), partial(self._segmenter.load, report)
        return AttentionParser(source, heads, self.decoder, self.rules, self._maker(heads), helper)

    @property
    def _segmenter(self) -> ParserChoice:
        return ParserChoice(self.model, device=self.device, threads=self.threads)

    def _maker(self, heads: Sequence[Head]) -> Maker:
        """A folder's path stays private."""
        from rhetorica.models.neural.encoders.files import identity_of, is_local

        name = self.attention.encoder
        settings = msgspec.structs.replace(self.attention, encoder=identity_of(name))
        shown = name_of(Path(name)) if is_local(name) else name
        return Maker.of(f"attention of {shown}", settings, heads, self.decoder, self.rules)

    def files(self) -> list[Path]:
        return ParserChoice(self.attention.encoder, self.attention.encoder).files()

    def identity(self) -> str:
        return repr((self._maker(self.heads), self._segmenter.identity()))

    def check(self, document: Document) -> None:
        super().check(document)
        constraint = self.rules.constraint
        if document.edus:
            levels_of(document, constraint)
        else:
            fewest = len(document.text.split()) // _MOST_WORDS_PER_EDU
            finding = f"{document.id} is long enough for {fewest:,} EDUs or more"
            check_size(finding, fewest, fewest if constraint == "none" else 0, constraint)


def encoder_name(encoder: StrPath) -> str:
    """What can only be a path, in full. Anything else may be a name on the hub, and stays."""
    name, path = os.fspath(encoder), given_path(encoder)
    is_path = isinstance(encoder, os.PathLike) or name.startswith(("~", "."))
    return str(path.absolute()) if is_path else name


def choose_induction(
    name: str,
    heads: str | Iterable[str],
    decoder: str,
    attention: dict[str, Any],
    rules: dict[str, Any],
) -> InductionChoice:
    """The choice that these settings make, once they have been checked."""
    try:
        choice = InductionChoice(
            attention=msgspec.convert({"encoder": name, **attention}, AttentionSettings),
            heads=heads_named(heads),
            decoder=msgspec.convert({"decoder": decoder}, dict[str, Decoder])["decoder"],
            rules=msgspec.convert(rules, Rules),
        )
    except msgspec.ValidationError as error:
        problem = first_line(error).replace("`$.", "`").replace("`$[...]`", "`decoder`")
        raise InputError(f"{problem}. docs/reference/attention.md lists every setting.") from error
    if choice.decoder == "cky" and choice.rules.root:
        raise InputError("only dependency trees have a root to set. Choose another decoder.")
    if choice.decoder != "cky" and choice.rules.ties != "last":
        raise InputError("only cky has a choice of ties. Leave it out.")
    return choice


def load_attention(
    encoder: StrPath,
    heads: str | Iterable[str],
    *,
    decoder: Decoder = "cky",
    scoring: Scoring = "huber",
    constraint: Constraint = "none",
    root: Root | None = None,
    ties: Ties = "last",
    stride: int = DEFAULT_STRIDE,
    window: int | None = None,
    revision: str | None = None,
    random_seed: int | None = None,
    device: str | None = None,
    threads: int | None = None,
    cache: bool = True,
) -> Parser:
    """Load a parser that induces unlabelled trees from a transformer's attention.

    It needs the extra `induce`. docs/reference/attention.md explains the method and its options.

    Args:
        encoder: A name on the Hugging Face hub, an encoder's folder, or a trained model.
        heads: One head as "LAYER.HEAD", counted from 1, such as "9.8". Several, such as
            "9.8,10.3" or "9.all", make an ensemble.
        decoder: "cky" gives constituents, and the other decoders give dependencies.
        scoring: The rules of Huber & Carenini ("huber") or those of Xiao et al. ("xiao").
        constraint: Whether each sentence, or each paragraph too, must be a subtree.
        root: How a dependency decoder chooses the root EDU.
        ties: Which of several equally good cuts "cky" takes.
        stride: The number of subwords between the starts of two windows.
        window: The number of subwords read at once, if not the encoder's limit.
        revision: The encoder's commit on the hub.
        random_seed: Draw the encoder's weights anew from this seed, as a baseline.
        device: "cpu", which is the default; "cuda" or "mps"; or "auto" for any GPU.
        threads: How many cores torch uses, from now on.
        cache: Keep each document's matrices on disk, and use those that are kept.

    Returns:
        A `Parser`. A text that has no EDUs gets those of the model for its language.

    Raises:
        InputError: If a head or an option cannot be used.
        ModelError: If the encoder cannot be had, or shows no attention in both directions.
    """
    choice = choose_induction(
        encoder_name(encoder),
        heads,
        decoder,
        {"stride": stride, "window": window, "revision": revision, "random_seed": random_seed},
        {"scoring": scoring, "constraint": constraint, "root": root, "ties": ties},
    )
    return replace(choice, device=device, threads=threads, cache=cache).load()
