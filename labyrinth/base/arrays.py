"""The array type that annotations share."""

from typing import Any

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]


def frozen(array: Array) -> Array:
    """A read-only copy, so that a validated design cannot change under a kernel."""
    copy = np.array(array, order="C")
    copy.flags.writeable = False
    return copy
