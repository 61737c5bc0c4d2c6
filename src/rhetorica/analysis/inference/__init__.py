"""The statistics of a comparison. It knows tables of numbers, and no documents."""
