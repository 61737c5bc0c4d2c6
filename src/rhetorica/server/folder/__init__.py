"""A folder that is being annotated: its texts, and the work that is saved on them."""
