"""Any document as terminal text, HTML or Word, and any chart as an image."""
