"""What goes wrong."""

import inspect
import warnings


class Error(Exception):
    """The base of esker's errors. The message names the cause and, where there is one, the hint."""

    __module__ = "esker"


class InputError(Error, ValueError):
    """A bad recipe, file, option or argument."""

    __module__ = "esker"


class SystemFailure(Error, OSError):
    """The machine failed: a full disk, a broken installation."""

    __module__ = "esker"


class TerrainWarning(UserWarning):
    """A problem that does not stop the work."""

    __module__ = "esker"


def warn(warning: str) -> None:
    """Warns at the line that called into the package."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(warning, TerrainWarning, stacklevel=level)
