"""Correcting a parser's count of a relation by a sample of sentences that a person checks."""
