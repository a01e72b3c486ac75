"""Dice notation, formulas, and the sources that faces come from."""
