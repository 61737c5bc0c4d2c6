"""Reading and writing files. `registry` lists every format."""
