"""`affray discord`: its options. The bot itself is in `bot/`."""

import os
import sys

from affray.cli.options import Db
from affray.errors import AffrayError


def discord(*, db: Db = None) -> None:
    """Referee fights in Discord, as the bot whose token is in DISCORD_TOKEN."""
    from affray.extras import import_extra
    from affray.referee.storage.database import Store

    token = os.environ.pop("DISCORD_TOKEN", "").strip()  # so that no other process inherits it
    if not token:
        fix = "Set it to your bot's token. The manual's page on Discord says how to get one."
        raise AffrayError("DISCORD_TOKEN is not set", fix)
    library = import_extra("discord", "discord", "the bot", "discord.py")
    from affray.bot.commands import make_bot

    with Store(db) as store:
        print(f"Fights are kept in {store.path}. Ctrl-C stops the bot.", file=sys.stderr)
        try:
            make_bot(store).run(token, root_logger=True)
        except library.LoginFailure:
            raise AffrayError(
                "Discord refused the token", "Reset it, and set the new one."
            ) from None
        except OSError as error:
            cause = f"Discord cannot be reached: {error.strerror or type(error).__name__}"
            raise AffrayError(cause, "Check the connection, and try again.") from None
