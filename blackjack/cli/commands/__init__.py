"""Each module here is the command of its name.

Its docstring is the command's help, and it has `EXAMPLE`, `add_arguments(parser)` and
`run(args) -> int`. `--help` imports them all, so they import Numba, NumPy, Matplotlib and Qt only
inside `run`.
"""
