"""A transformer's self-attention as matrices over EDUs."""
