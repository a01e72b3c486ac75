"""The Discord bot: one more face on the referee, with the same database, gate and filter."""
