"""How big anything may be. Past a limit comes a quick refusal that names it."""

FIGHTERS = 200
RESERVES = 50  # of the fighters
STAGES = 50  # in a series, rests included
MAP_SIDE = 100  # in cells
FIGHTER_CELLS = 6  # along each side
DICE = 1_000
FACES = 1_000_000
NUMBER = 1_000_000
FORMULA_LENGTH = 1_000
NESTING = 32  # of brackets in a formula, and of tables and lists in a file
FILE_BYTES = 5_000_000
ROSTER_ROWS = 10_000
EXPORT_BYTES = 200_000_000  # of any one part, such as an entry; the whole file has no limit
CHOICES_A_TURN = 1_000
MISTAKES = 100  # that are listed at once
NAME_LENGTH = 80
COMMAND_LENGTH = 1_000
POST_LENGTH = 20_000
POSTED_TEXT = 200_000  # characters of sheets or turns as they were posted, with their prose
