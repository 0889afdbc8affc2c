"""For work that alternates between NumPy's and SciPy's linear algebra."""

from collections.abc import Iterator
from contextlib import contextmanager

from threadpoolctl import threadpool_limits


@contextmanager
def one_algebra_thread() -> Iterator[None]:
    """Each library has its own threads, and those that wait spin on the cores of those at work."""
    with threadpool_limits(1, "blas"):
        yield
