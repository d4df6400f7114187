"""The charts that documents share. Matplotlib loads only when one is drawn."""
