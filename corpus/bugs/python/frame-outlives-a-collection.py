"""A dead cycle through a suspended generator and its frame outlives one full collection."""

import gc
from collections.abc import Iterator


class Holder:
    parts: object = None


def suspended(value: Holder) -> Iterator[None]:
    yield


holder = Holder()
generator = suspended(holder)
next(generator)
holder.parts = generator, getattr(generator, "gi_frame")  # noqa: B009
del holder, generator
gc.collect()
assert not any(isinstance(each, Holder) for each in gc.get_objects())
