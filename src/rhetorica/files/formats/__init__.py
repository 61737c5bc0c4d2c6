"""The field's formats for EDUs and trees, a module for each."""
