"""Splitters, scores, intervals and the audit of cases."""
