"""Web pages: `page` reads a file, `furniture` finds what surrounds its text, `text` the rest."""
