"""Working through many files: reading past bad ones, parsing, and writing the results."""
