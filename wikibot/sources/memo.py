"""Lets one pass of `watch` reuse what the pass before it worked out."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

T = TypeVar("T")
Item = TypeVar("Item")


class Memo:
    """Keeps the latest result under each name, for as long as it is asked for with equal inputs.

    Inputs are compared as a tuple, which is quick when they are the very same objects as before.
    """

    def __init__(self) -> None:
        self._kept: dict[Hashable, tuple[tuple[object, ...], Any]] = {}

    def reuse(
        self,
        name: Hashable,
        inputs: tuple[object, ...],
        work_out: Callable[[], T],
        is_right: Callable[[T], bool] | None = None,
    ) -> T:
        """`inputs` must hold everything that `work_out` depends on, apart from what `is_right` checks."""
        kept = self._kept.get(name)
        if kept is None or kept[0] != inputs or (is_right and not is_right(kept[1])):
            kept = self._kept[name] = inputs, work_out()
        result: T = kept[1]
        return result

    def each(
        self, name: Hashable, inputs: tuple[object, ...], items: Iterable[Item], work_out: Callable[[Item], T]
    ) -> list[T]:
        """The result for each item. It is worked out only for the objects that the last call did not have."""
        before: dict[int, tuple[Item, T]] = self.reuse(name, inputs, dict)
        # Keeping the item itself keeps any other object from getting its id.
        pairs = [before.get(id(item)) or (item, work_out(item)) for item in items]
        before.clear()
        before |= {id(pair[0]): pair for pair in pairs}
        return [result for _, result in pairs]

    def drop(self, name: Hashable) -> None:
        """Free a result that will not be asked for again."""
        self._kept.pop(name, None)


class _NoMemo(Memo):
    """Keeps nothing. A command that makes one pass has no use for the memory that it would take."""

    def reuse(
        self,
        name: Hashable,
        inputs: tuple[object, ...],
        work_out: Callable[[], T],
        is_right: Callable[[T], bool] | None = None,
    ) -> T:
        return work_out()


NO_MEMO: Memo = _NoMemo()
