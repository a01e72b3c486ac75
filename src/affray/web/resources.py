"""Setting up the server's process for many tables at once."""

import gc
import sys
from contextlib import suppress

_MOST_FILES = 10_240  # the most that macOS gives a process


def allow_many_connections() -> None:
    """Raise the limit on open files. It is often 256 or 1,024, and each seat's stream takes one."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _MOST_FILES if hard == resource.RLIM_INFINITY else min(hard, _MOST_FILES)
        if 0 <= soft < wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def keep_garbage_pauses_short() -> None:
    """Collect new objects in small batches, and walk all the open fights only seldom.

    The command line's large batches suit a short run, but here each would stop every table.
    """
    gc.freeze()  # what has been imported is never garbage
    gc.set_threshold(5_000, 5, 200)
