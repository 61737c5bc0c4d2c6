"""Taking texts from documents, sheets and records, which hold no analysis."""
