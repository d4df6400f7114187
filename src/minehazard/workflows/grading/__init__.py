"""The parts of an assessment: who grades a row, over what, why, and with what notes."""
