"""A roll as people type it in a chat: with a command before it, a repeat, or a remark after it."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from affray import limits
from affray.dice import expression as syntax
from affray.dice.expression import Expression, Throw, adds_dice
from affray.dice.grammar import within_limit
from affray.dice.parser import read_expression
from affray.errors import AffrayError
from affray.words import plain, quoted

_MOST_REPEATS = 100
_COMMAND = re.compile(
    r"(?i)(?:[/!.$?](?:(?:gm|blind|self|public|multi)?roll|(?:gm|[gbspr])?r)|roll|r)\s+(?=\S)"
)
_WRAPPED = re.compile(
    r"(?is)\[\[((?:(?!\[\[|\]\]).)*\]?)\]\]|\[(?:roll|dice)\](.*)\[/(?:roll|dice)\]|`+([^`]*)`+"
)
_DIE = r"[-+(\[{\d\s.*a-z]*?(?<![a-z])d[\d%f(]"
_REPEAT = re.compile(rf"(?is)(\d{{1,9}})(?:\s*#\s*|x\s+)(?={_DIE})(?![a-z]+\s)(.*)")
_REPEAT_AFTER_A_COMMAND = re.compile(r"(?is)(\d{1,9})\s+(\d+d.*)")
_REPEAT_OR_PRODUCT = re.compile(r"(?is)(\d+)\s*x\s*(\d*d[\d%f].*)")
_ADVANTAGE = re.compile(r"(?i)\s+(?:with\s+)?(adv|dis)(?:antage|advantage)?\b")
_D20 = re.compile(r"(?i)(?<![\w)\]])1?d20(?!\d)")
_REMARK = re.compile(r"\s+(?=[^\W\d]{2}[^\d#]*$)")
_RULE_IN_WORDS = re.compile(r"(?i)(drop|keep)(ping|ing)? (the )?(low|high|best|worst)")
_LAST_TEST = re.compile(r"(?s)([^#]*?)\s*([<>]=?|==?|[≥≤])\s*(-?\d+)\s*(#.*)?")


@lru_cache(1000)
def read_roll(text: str) -> Expression:
    """Parse what `affray roll` takes. Raises AffrayError with a hint if it is unclear."""
    if len(text) > limits.FORMULA_LENGTH:
        return read_expression(text)  # which refuses it
    text, has_command = _unwrapped(plain(text).strip())
    repeat = _REPEAT.fullmatch(text) or (has_command and _REPEAT_AFTER_A_COMMAND.fullmatch(text))
    if repeat:
        times = within_limit(int(repeat[1]), _MOST_REPEATS, "repeats")
        if not times:
            raise AffrayError("that asks for no rolls", "Repeat it once or more.")
        once = _with_remark(_unwrapped(repeat[2])[0], has_command)
        return replace(once, text=f"{times}#{once.text}", repeats=times)
    if unclear := _REPEAT_OR_PRODUCT.fullmatch(text):
        count, dice = unclear.groups()
        fix = f"Write {count}#{dice} to repeat it, or {count}*{dice} to multiply."
        raise AffrayError(f"{quoted(text)} could be several rolls, or a product", fix)
    return _with_remark(text, has_command)


def _unwrapped(text: str) -> tuple[str, bool]:
    """The text without any command or brackets round it all, and whether it had a command."""
    if wrapped := _WRAPPED.fullmatch(text):
        return _unwrapped("".join(filter(None, wrapped.groups())).strip())
    if command := _COMMAND.match(text):
        return _unwrapped(text[command.end() :])[0], True
    return text, False


def _with_remark(text: str, has_command: bool) -> Expression:
    """After a command, last words with no digits are a comment, as they are in a chat."""
    text = _with_advantage(text)
    try:
        return _with_last_test(text)
    except AffrayError as error:
        if "#" not in text and (remark := _REMARK.search(text)):
            if _RULE_IN_WORDS.match(text, remark.end()):
                error.fix = "To keep the highest 3 of 4d6, write 4d6kh3; for the lowest, 4d6kl3."
                raise
            with suppress(AffrayError):
                commented = f"{text[: remark.start()]} # {text[remark.end() :]}"
                expression = _with_last_test(commented)
                if has_command:
                    return expression
                error.fix = f"If those words are only a remark, write {commented}"
        raise


def _with_advantage(text: str) -> str:
    """Avrae's `1d20+5 adv`, as `2d20kh1+5`."""
    dice, mark, comment = text.partition("#")
    if not (word := _ADVANTAGE.search(dice)) or "[" in dice[: word.start()].rpartition("]")[2]:
        return text
    dice = dice[: word.start()] + dice[word.end() :]
    if not _D20.search(dice) or _ADVANTAGE.search(dice):
        cause = f"{quoted(word[0].strip())} is for a single d20, once"
        raise AffrayError(cause, "To roll other dice twice, write them like {2d6, 2d6}kh1.")
    return _D20.sub("2d20kh1" if word[1].lower() == "adv" else "2d20kl1", dice, 1) + mark + comment


def _with_last_test(text: str) -> Expression:
    """Read `5+1d20>=15` as a comparison of the total, since one die is no pool of successes."""
    if test := _LAST_TEST.fullmatch(text):
        with suppress(AffrayError):
            left = read_expression(test[1])
            if _ends_in_one_die(left):
                whole = read_expression(f"0{test[2]}{test[3]}{test[4] or ''}")
                assert isinstance(whole.root, syntax.OperatorChain)
                written = " ".join(text.partition("#")[0].split())
                return replace(whole, text=written, root=replace(whole.root, first=left.root))
    return read_expression(text)


def _ends_in_one_die(left: Expression) -> bool:
    """Whether this is a sum or a product that ends in one die, and that counts no successes."""
    last = left.root
    while isinstance(last, syntax.OperatorChain):
        last = last.rest[-1][1]
    takes_the_test = re.search(r"(?i)([!xor]|c[sf])$", left.text)  # as in `5+1d6!>=5`
    if last is left.root or left.is_comparison or takes_the_test:
        return False
    counts = any(isinstance(each, Throw) and each.counting for each in syntax.parts_of(left.root))
    is_one = isinstance(last, Throw) and last.is_one_die and not any(map(adds_dice, last.modifiers))
    return is_one and not counts
