"""One description of each document, rendered for the terminal, as HTML and for Word."""
