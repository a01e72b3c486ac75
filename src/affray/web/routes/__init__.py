"""The routes under /api/v1, in a module for each kind of caller.

A new route goes in the module of those who may call it. The guard has checked the token by then.
Each module but `table` and `any_link` checks the role for all its routes. A route about one fight
must take `TableDep`, which is what checks that the link is for that fight.
"""
