"""The balance lab: many variants of one encounter, measured on the same dice."""
