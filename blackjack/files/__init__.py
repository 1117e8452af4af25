"""The files that are read and written, and the folders that hold them."""
