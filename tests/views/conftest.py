import pytest

import rhetorica


@pytest.fixture
def show(tab, save):
    """Open the page of a document, or of two."""

    def open_page(*documents, **options):
        tab.goto(save("page.html", rhetorica.view(*documents, **options)).as_uri())
        return tab

    return open_page
