"""Turns plain Python into native code. It only translates: no rule or algorithm lives here."""
