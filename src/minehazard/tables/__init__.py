"""Users' files in and out; their headers, units and words turned into indicators."""
