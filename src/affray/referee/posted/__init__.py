"""Turns as players post them on a forum: reading them, and giving them to the gate."""
