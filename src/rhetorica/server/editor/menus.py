"""What the editor offers to choose from: models, inventories and kinds of signal."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from rhetorica.errors import RhetoricaError
from rhetorica.files.corpora.inventories import Inventory
from rhetorica.models.loading import ParserChoice
from rhetorica.models.saved import SavedModel
from rhetorica.models.storage.folder import MANIFEST, shipped_models
from rhetorica.tree.definitions import gum_definitions
from rhetorica.tree.relations import relation_types_in

BY_LANGUAGE = "By the text's language"

# Those of Enhanced RST, as GUM declares them.
SIGNAL_TYPES = {
    "dm": "dm",
    "orphan": "orphan",
    "lexical": "indicative_word indicative_phrase alternate_expression",
    "graphical": "colon dash items_in_sequence layout parentheses question_mark quotation_marks "
    "semicolon",
    "morphological": "mood tense",
    "numerical": "same_count",
    "reference": "comparative_reference demonstrative_reference personal_reference "
    "propositional_reference",
    "semantic": "antonymy attribution_source lexical_chain meronymy negation repetition synonymy",
    "syntactic": "infinitival_clause interrupted_matrix_clause modified_head nominal_modifier "
    "parallel_syntactic_construction past_participial_clause present_participial_clause "
    "relative_clause reported_speech subject_auxiliary_inversion",
    "unsure": "unsure",
}


@dataclass(frozen=True)
class Meaning:
    definition: str
    example: str = ""


@dataclass(frozen=True)
class Menus:
    """The first of the `models` is the server's own. An `inventory` replaces each document's."""

    models: Mapping[str, ParserChoice] = field(default_factory=dict)
    inventory: Inventory = ()
    definitions: Mapping[str, str] = field(default_factory=dict)
    blind: bool = False

    def inventories(self) -> dict[str, Inventory]:
        found = {"The project's": self.inventory} if self.inventory else {}
        found |= {"GUM's": relation_types_in("gum"), "GUM 7's": relation_types_in("gum7")}
        for name, choice in self.models.items():
            with suppress(RhetoricaError, AttributeError):
                own = () if choice.is_routed else choice.relation_types()
                if own and not any(is_same_inventory(own, other) for other in found.values()):
                    found[f"Those of {name}"] = own
        return found

    def meanings(self) -> dict[str, Meaning]:
        built_in = {
            name: Meaning(
                entry.definition,
                " ".join(
                    f"[{edu.role[0].upper()}] {edu.text}" if edu.role else edu.text
                    for edu in entry.example
                ),
            )
            for name, entry in gum_definitions().items()
        }
        return built_in | {name: Meaning(text) for name, text in self.definitions.items()}


def is_same_inventory(one: Inventory, other: Inventory) -> bool:
    return set(one) == set(other)


def models_near(first: ParserChoice, folders: Iterable[Path]) -> dict[str, ParserChoice]:
    """The chosen one, the shipped ones, and any trained ones that lie in these folders.

    A model has an entry for each of its inventories, such as "multilingual (pcc)".
    """
    plain = replace(first, encoder=None, inventory=None)
    others = list(map(plain.shipped, shipped_models()))
    for path in sorted(path for folder in folders for path in folder.glob(f"*/{MANIFEST}")):
        with suppress(RhetoricaError):
            if SavedModel(path.parent).architecture.can("take constraints"):
                others.append(replace(plain, model=path.parent.resolve()))
    own = BY_LANGUAGE if first.is_routed else str(first.model)
    found = first.with_each_inventory() or {own: first}
    for other in others:
        for name, choice in other.with_each_inventory().items():
            found.setdefault(name, choice)
    return found
