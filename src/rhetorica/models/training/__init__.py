"""The one training loop, with its configuration, data and checkpoints."""
