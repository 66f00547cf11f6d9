"""The two stored codes that every type shares. Each fills all of its question's columns."""

import numpy as np
from numpy.typing import NDArray

SKIP = 255
NOT_APPLICABLE_CODE = 254
# What stands for that code in a submission and in exported rows.
NOT_APPLICABLE = "not_applicable"


def is_counted(codes: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Tell which codes count in shares and means. A skip and "not applicable" do not."""
    return codes < NOT_APPLICABLE_CODE
