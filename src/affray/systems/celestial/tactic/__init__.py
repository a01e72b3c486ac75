"""The default tactic: how a sensible person plays."""
