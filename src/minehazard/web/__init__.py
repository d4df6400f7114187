"""The workbench: a thin face, in a browser, on the public functions."""
