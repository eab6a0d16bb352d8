import numpy as np
from numpy.typing import NDArray

def read_grids(
    letters: NDArray[np.uint8],
) -> tuple[NDArray[np.uint8], tuple[int, int, str] | None]: ...
