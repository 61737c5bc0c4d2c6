"""The experiments of Liu & Zeldes (2023): how parsers fare outside their training genres."""
