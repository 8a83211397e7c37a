"""A reader for each format of sample. `table` lists them."""
