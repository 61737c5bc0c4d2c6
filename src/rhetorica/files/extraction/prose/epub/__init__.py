"""EPUB books: `package` says what a book's files are, and `book` reads them."""
