"""What those functions share: reading past bad files, parsing, resuming and writing results."""
