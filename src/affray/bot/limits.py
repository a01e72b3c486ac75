"""Discord's limits, from its developer documentation."""

from affray.reports.markup import DISCORD

MESSAGE = DISCORD  # characters
EMBED_TEXT = 4096  # characters of a description. With a short title, that is within the 6,000
CHOICES = 25  # in a menu, or offered as completions
CHOICE_TEXT = 100  # characters of a choice's label or value, and of a component's id
BUTTON_TEXT = 80
BUTTONS = 25  # in five rows
FIRST_ANSWER = 3  # seconds in which an interaction must be acknowledged


def clipped(text: str, most: int) -> str:
    """The text, cut to a limit. Discord may count an emoji as two characters."""
    units = text.encode("utf-16-le")
    return (
        text
        if len(units) <= 2 * most
        else units[: 2 * most - 2].decode("utf-16-le", "ignore") + "\u2026"
    )
