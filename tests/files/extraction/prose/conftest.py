import warnings
from dataclasses import dataclass

import pytest

import rhetorica


@dataclass
class Read:
    document: rhetorica.Document
    left_out: str

    @property
    def paragraphs(self):
        return self.document.text.rstrip("\n").split("\n\n")

    @property
    def headings(self):
        text = self.document.text
        return [(text[start:].partition("\n")[0], level) for start, level in self.document.headings]


@pytest.fixture
def read(save):
    """Save a file and read it. `left_out` is what its one warning lists."""

    def read_file(name, content, **options):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            document = rhetorica.read(save(name, content), **options)
        said = [w.message.problem for w in caught if w.category is rhetorica.RhetoricaWarning]
        assert len(said) <= 1
        return Read(document, said[0].partition(": left out ")[2].rstrip(".") if said else "")

    return read_file


@pytest.fixture
def refusal(save):
    def refuse(name, content, **options):
        with pytest.raises(rhetorica.InputError) as error:
            rhetorica.read(save(name, content), **options)
        assert name in str(error.value)
        return str(error.value)

    return refuse
