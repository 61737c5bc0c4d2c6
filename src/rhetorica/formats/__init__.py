"""The field's file formats, a module for each. `registry` lists them."""
