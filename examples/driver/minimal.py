#!/usr/bin/env python3
"""The least that a driver does."""

import gc  # @export gc
from collections.abc import Callable
from typing import Any

requests, answers = open(3), open(4, "w", buffering=1)
functions: list[Any] = []
slots: list[Any] = []


def declare(text: str) -> Callable[[Any], None]:
    print(text, file=answers)
    return functions.append


@declare("new bytes")
def _(n: int) -> bytearray:
    return bytearray(n)


@declare("new refs")
def _(n: int) -> list[Any]:
    return [None] * n


@declare("load")
def _(o: Any, i: int) -> Any:
    return o[i]


@declare("store")
def _(o: Any, i: int, v: Any) -> None:
    o[i] = v


@declare("fill")
def _(o: Any, n: int) -> None:
    o[:] = bytes([n]) * len(o)


@declare("full")
def _() -> None:
    gc.collect()


@declare("slots")
def _(n: int) -> None:
    slots.extend([None] * (n - len(slots)))


@declare("look")
def _(i: int, j: int, n: int) -> str:
    words = [f"s {s} {id(slots[s])}" for s in range(i, j) if slots[s] is not None]
    found, seen = slots[i:j], {id(None)}
    for o in found:
        if id(o) in seen:
            continue
        seen.add(id(o))
        if isinstance(o, bytearray):
            words += [f"o {id(o)} 0", *(f"b 1 {byte}" for byte in o)]
        else:
            words += [f"o {id(o)} {len(o)}"]
            words += [f"r {r} {id(v)}" for r, v in enumerate(o) if v is not None]
            found += o if n else []
    return " ".join(words)


def call(text: str) -> str:
    number, *words = text.split()
    given = {word[0]: int(word[1:]) for word in words if word != "c1"}
    target, asked, times = given.pop("x", 0), given.pop("q", 0), given.pop("t", 1)
    operands = [slots[n] if letter in "ovk" else n for letter, n in given.items()]
    for _ in range(times):
        result = functions[int(number)](*operands) if number != "=" else operands[0]
    if target:
        slots[target] = result
        return "0" if result is None else "1"
    return str(result) if asked else ""


print("ready", file=answers)
while line := requests.readline().strip():
    print("=", ";".join(map(call, line.split(";"))), file=answers)
