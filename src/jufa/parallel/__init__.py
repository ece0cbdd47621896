"""One ordered map: on threads here, on `processes`, or on a Dask `cluster`."""

from jufa.parallel.ordered import ordered_map

__all__ = ["ordered_map"]
