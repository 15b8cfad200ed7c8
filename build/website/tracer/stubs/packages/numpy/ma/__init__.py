"""In place of numpy's masked arrays, which `np.unique` and `np.median` import only to ask this."""


def is_masked(array: object) -> bool:
    """Always false, since nothing here can make a masked array."""
    return False


isMaskedArray = is_masked
