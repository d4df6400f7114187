"""Fitted parameters as plain arrays, and the one routine that evaluates each kind."""
