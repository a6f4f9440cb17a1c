#!/usr/bin/env -S python3 -I -S -X dev
"""CPython as a subject of Tenure. See docs/drivers.md.

Development mode overwrites freed memory, so that a dangling reference shows.
"""

from __future__ import annotations  # @export Any

import _thread  # @export _thread
import collections  # @export collections
import contextvars  # @export contextvars
import functools  # @export functools
import gc  # @export gc
import itertools  # @export itertools
import os
import sys  # @export sys
import types  # @export types
import weakref  # @export weakref
from collections.abc import Callable
from typing import Any  # @export Any

requests, answers = open(3), open(4, "w", buffering=1)
functions: list[Any] = []


def declare(text: str) -> Callable[[Any], None]:
    print(text, file=answers)
    return functions.append


# Objects. Each sort with references has o[i] and len(o).


class Node(list[Any]):  # @export Node
    """References and a payload. Unlike a list, it can be hashed and weakly held."""

    __hash__, __eq__ = object.__hash__, object.__eq__  # type: ignore[assignment]

    def __init__(self, refs: int, payload: int = 0) -> None:
        super().__init__([None] * refs)
        self.payload = bytearray(payload)


class Mortal(Node):  # @export Mortal
    finalizer: Any = None

    def __del__(self) -> None:
        if self.finalizer:
            self.finalizer(self)


class Blob(bytearray):  # @export Blob
    __hash__, __eq__ = object.__hash__, object.__eq__  # type: ignore[assignment]


class Attributes:  # @export Attributes
    """References as the attributes of an instance, a class, a module or a function."""

    __slots__ = ("__weakref__", "length", "owner")

    def __init__(self, length: int, owner: Any) -> None:
        self.length, self.owner = length, owner

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: int) -> Any:
        return getattr(self.owner, f"field{index}", None)

    def __setitem__(self, index: int, value: Any) -> None:
        setattr(self.owner, f"field{index}", value)


class Plain:  # @export Plain
    pass


class Slotted:  # @export Slotted
    __slots__ = ("field0", "field1", "field2", "field3")


class Boxes:  # @export Boxes
    """Each reference inside an object of its own."""

    def __init__(self, length: int, wrap: Any, unwrap: Any) -> None:
        self.boxes, self.wrap, self.unwrap = [None] * length, wrap, unwrap

    def __len__(self) -> int:
        return len(self.boxes)

    def __getitem__(self, index: int) -> Any:
        return None if self.boxes[index] is None else self.unwrap(self.boxes[index])

    def __setitem__(self, index: int, value: Any) -> None:
        self.boxes[index] = self.wrap(value)


def suspended(value: Any) -> Any:  # @export suspended
    while True:
        yield value


def in_context(value: Any) -> Any:  # @export in_context
    context = contextvars.Context()
    context.run(contextvars.ContextVar[Any]("variable").set, value)
    return context


def in_frame(value: Any) -> Any:  # @export in_frame
    """A dead cycle through such a frame takes two collections to free."""
    generator = suspended(value)
    next(generator)
    return generator.gi_frame, generator, value


def bytes_of(o: Any) -> Any:  # @export bytes_of
    if isinstance(o, bytearray | memoryview):
        return o.obj if isinstance(o, memoryview) else o
    return getattr(o, "payload", b"")


@declare("new bytes")
def _(n: int) -> Any:
    return bytearray(n)


@declare("new refs")
def _(n: int) -> Any:
    return [None] * n


@declare("new instance")
def _(n: int, b: int) -> Any:
    return Node(n, b)


@declare("type mortal refs")
def _(n: int) -> Any:
    return Mortal(n)


@declare("type mortal_instance instance")
def _(n: int, b: int) -> Any:
    return Mortal(n, b)


@declare("type blob bytes")
def _(n: int) -> Any:
    return Blob(n)


@declare("type memoryview bytes")
def _(n: int) -> Any:
    return memoryview(bytearray(n))


@declare("type dict refs refs=4096")
def _(n: int) -> Any:
    return dict.fromkeys(range(n))


@declare("type ordered_dict refs refs=256")
def _(n: int) -> Any:
    return collections.OrderedDict.fromkeys(range(n))


@declare("type deque refs refs=1024")
def _(n: int) -> Any:
    return collections.deque([None] * n)


@declare("type attributes refs refs=64")
def _(n: int) -> Any:
    return Attributes(n, Plain())


@declare("type slots refs refs=4")
def _(n: int) -> Any:
    return Attributes(n, Slotted())


@declare("type class refs refs=16")
def _(n: int) -> Any:
    return Attributes(n, type("Class", (), {}))


@declare("type module refs refs=16")
def _(n: int) -> Any:
    return Attributes(n, types.ModuleType("module"))


@declare("type tuples refs refs=64")
def _(n: int) -> Any:
    return Boxes(n, lambda it: ((it,),), lambda box: box[0][0])


@declare("type sets refs refs=16")
def _(n: int) -> Any:
    return Boxes(n, lambda it: {lambda: it}, lambda box: next(iter(box))())


@declare("type closures refs refs=16")
def _(n: int) -> Any:
    return Boxes(n, lambda it: lambda: it, lambda box: box())


# The collector closes a dead generator, which a finalizer may yet reach. So these two keep a spare.
@declare("type generators refs refs=16")
def _(n: int) -> Any:
    return Boxes(n, lambda it: (suspended(it), it), lambda box: next(*box))


@declare("type frames refs refs=16")
def _(n: int) -> Any:
    return Boxes(n, in_frame, lambda box: box[0].f_locals.get("value", box[2]))


@declare("type exceptions refs refs=16")
def _(n: int) -> Any:
    return Boxes(n, StopIteration, lambda box: box.value)


@declare("type contexts refs refs=16")
def _(n: int) -> Any:
    return Boxes(n, in_context, lambda box: next(iter(box.values())))


@declare("type partials refs refs=16")
def _(n: int) -> Any:
    return Boxes(n, lambda it: functools.partial(dict, it=it), lambda box: box()["it"])


@declare("type iterators refs refs=16")
def _(n: int) -> Any:
    return Boxes(n, lambda it: itertools.cycle([it]), next)


@declare("load")
def _(o: Any, i: int) -> Any:
    return o[i]


@declare("store")
def _(o: Any, i: int, v: Any) -> None:
    o[i] = v


@declare("fill")
def _(o: Any, n: int) -> None:
    bytes_of(o)[:] = bytes([n]) * len(bytes_of(o))


@declare("filled")
def _(o: Any, n: int) -> Any:
    return set(bytes_of(o)) == {n}


@declare("hash")
def _(o: Any) -> Any:
    return object.__hash__(o)


LISTS = "refs,instance,mortal,mortal_instance"


@declare(f"way slice holders={LISTS} values=any,null")
def _(o: Any, i: int, v: Any) -> None:
    o[i : i + 1] = [v]


@declare(f"way insert holders={LISTS},deque values=any,null")
def _(o: Any, i: int, v: Any) -> None:
    o.insert(i, v)
    del o[i + 1]


@declare(f"way extend holders={LISTS},deque values=any,null index=last")
def _(o: Any, i: int, v: Any) -> None:
    o.extend(iter([v]))
    del o[i]


@declare("way appendleft holders=deque values=any,null index=first")
def _(o: Any, i: int, v: Any) -> None:
    o.appendleft(v)
    del o[1]


@declare("way update holders=dict,ordered_dict values=any,null")
def _(o: Any, i: int, v: Any) -> None:
    o.update({i: v})


@declare("way setdefault holders=dict,ordered_dict values=any,null")
def _(o: Any, i: int, v: Any) -> None:
    del o[i]
    o.setdefault(i, v)


@declare("way vars holders=attributes,module values=any,null")
def _(o: Any, i: int, v: Any) -> None:
    vars(o.owner)["field" + str(i)] = v


@declare("way new_dict holders=attributes values=any,null")
def _(o: Any, i: int, v: Any) -> None:
    o.owner.__dict__ = vars(o.owner) | {"field" + str(i): v}


def blit(target: Any, start: int, source: Any, first: int, count: int) -> None:  # @export blit
    if isinstance(source, list):
        values = source[first : first + count]
    else:
        values = [source[index] for index in range(first, first + count)]
    if isinstance(target, list):
        target[start : start + count] = values
    elif isinstance(target, dict):
        target.update(enumerate(values, start))
    else:
        for index, value in enumerate(values, start):
            target[index] = value


@declare("copy")
def _(o: Any, i: int, v: Any, j: int, n: int) -> None:
    blit(o, i, v, j, n)


@declare("resize holders=bytes,blob,refs,mortal")
def _(o: Any, n: int) -> None:
    del o[n:]
    o.extend(itertools.repeat(0 if isinstance(o, bytearray) else None, n - len(o)))


@declare(f"action reverse on={LISTS},deque")
def _(o: Any) -> None:
    o.reverse()
    o.reverse()


@declare(f"action sort on={LISTS}")
def _(o: Any) -> None:
    o.sort(key=lambda _: [])


@declare(f"action duplicate on={LISTS},bytes,dict,ordered_dict,deque")
def _(o: Any) -> None:
    o.copy()


def rebuild(table: Any) -> None:  # @export rebuild
    duplicate = table.copy()
    table.clear()
    table |= duplicate


@declare("action rebuild on=dict,ordered_dict")
def _(o: Any) -> None:
    rebuild(o)


@declare("action change_class on=attributes")
def _(o: Any) -> None:
    o.owner.__class__ = type("Other", (Plain,), {})


@declare("action inspect on=any")
def _(o: Any) -> None:
    gc.get_referents(*gc.get_referrers(o), gc.is_tracked(o), gc.is_finalized(o))
    weakref.getweakrefs(o)


# Weak references and finalizers. A WeakKeyDictionary holds its values strongly, so Python has no
# ephemerons.


class WeakList(Node):  # @export WeakList
    """Weak values, by references with callbacks."""

    def __init__(self, refs: int, entries: int) -> None:
        super().__init__(refs)
        self.entries: list[Any] = [None] * entries

    def put(self, index: int, key: Any, value: Any) -> None:
        self.entries[index] = None if value is None else weakref.ref(value, repr)

    def get(self, index: int) -> tuple[Any, Any]:
        return None, self.entries[index] and self.entries[index]()


class WeakValues(WeakList):  # @export WeakValues
    def __init__(self, refs: int, entries: int) -> None:
        super().__init__(refs, entries)
        self.table = weakref.WeakValueDictionary[int, Any]()

    def put(self, index: int, key: Any, value: Any) -> None:
        if value is None:
            self.table.pop(index, None)
        else:
            self.table[index] = value

    def get(self, index: int) -> tuple[Any, Any]:
        return None, self.table.get(index)


class WeakProxies(WeakList):  # @export WeakProxies
    def put(self, index: int, key: Any, value: Any) -> None:
        self.entries[index] = None if value is None else weakref.proxy(value, id)

    def get(self, index: int) -> tuple[Any, Any]:
        try:
            return None, self.entries[index].__sizeof__.__self__
        except ReferenceError:
            return None, None


class WeakMethods(WeakList):  # @export WeakMethods
    def put(self, index: int, key: Any, value: Any) -> None:
        method = None if value is None else types.MethodType(WeakMethods.put, value)
        self.entries[index] = method and weakref.WeakMethod(method, id)

    def get(self, index: int) -> tuple[Any, Any]:
        method = super().get(index)[1]
        return None, method and method.__self__


class WeakPairs(WeakList):  # @export WeakPairs
    """A WeakKeyDictionary whose values are each a WeakSet of one object."""

    def __init__(self, refs: int, entries: int) -> None:
        super().__init__(refs, entries)
        self.table = weakref.WeakKeyDictionary[Any, Any]()

    def put(self, index: int, key: Any, value: Any) -> None:
        if (earlier := self.get(index)[0]) is not None:
            del self.table[earlier]
        super().put(index, None, key)
        if key is not None:
            self.table[key] = index, weakref.WeakSet([value])

    def get(self, index: int) -> tuple[Any, Any]:
        key = super().get(index)[1]
        place, values = (None, ()) if key is None else self.table.get(key, (None, ()))
        value = next(iter(values), None) if place == index else None
        return (None, None) if value is None else (key, value)


@declare("type weak_list refs weak=values")
def _(n: int, j: int) -> Any:
    return WeakList(n, j)


@declare("type weak_values refs weak=values")
def _(n: int, j: int) -> Any:
    return WeakValues(n, j)


@declare("type weak_proxies refs weak=values")
def _(n: int, j: int) -> Any:
    return WeakProxies(n, j)


@declare("type weak_methods refs weak=values")
def _(n: int, j: int) -> Any:
    return WeakMethods(n, j)


@declare("type weak_pairs refs weak=both")
def _(n: int, j: int) -> Any:
    return WeakPairs(n, j)


@declare("store_weak")
def _(o: Any, i: int, k: Any, v: Any) -> None:
    o.put(i, k, v)


@declare("load_weak")
def _(o: Any, i: int) -> Any:
    return o.get(i)[1]


@declare("load_key")
def _(o: Any, i: int) -> Any:
    return o.get(i)[0]


@declare("weak_root")
def _(v: Any) -> Any:
    return weakref.ref(v)


@declare("weak_read")
def _(o: Any) -> Any:
    return o()


def guard(o: Any, finalizer: Any) -> Any:  # @export guard
    try:
        yield
    finally:
        finalizer(o)


def finalize_by(o: Any, finalizer: Any) -> None:  # @export finalize_by
    """By __del__, which runs once, or else by a generator that the collector closes."""
    if hasattr(o, "__del__") and not gc.is_finalized(o):
        o.finalizer = finalizer
    else:
        o.guard = guard(o, finalizer)
        next(o.guard)


@declare("finalize holders=mortal,mortal_instance,instance,blob,weak_list,weak_values")
def _(o: Any, f: Any) -> None:
    finalize_by(o, f)


# Roots, and threads.


@declare("root frame")
def _(v: Any) -> Any:
    return suspended(v)


@declare("read frame")
def _(o: Any) -> Any:
    return next(o)


@declare("unroot frame")
def _(o: Any) -> None:
    o.close()


@declare("root finalize")
def _(v: Any) -> Any:
    return weakref.finalize(gc, id, v)


@declare("read finalize")
def _(o: Any) -> Any:
    return o.peek()[2][0]


@declare("unroot finalize")
def _(o: Any) -> None:
    o()


def on_new_thread(work: Any) -> None:  # @export on_new_thread
    def run() -> None:
        try:
            work()
        finally:
            done.release()

    sys.setswitchinterval(1000)  # so that the two threads take turns
    done = _thread.allocate_lock()
    done.acquire()
    _thread.start_new_thread(run, ())
    done.acquire()


@declare("thread new")
def _(w: Any) -> None:
    on_new_thread(w)


# The collector.


def tune(generation: int, value: int) -> None:  # @export tune
    thresholds = list(gc.get_threshold())
    thresholds[generation] = value
    gc.set_threshold(*thresholds)


frozen: set[bool] = set()  # @export frozen


@declare("full")
def _() -> None:
    gc.garbage.clear()  # @export DEBUG_SAVEALL
    if frozen:  # @export gc.freeze
        gc.unfreeze()
    gc.collect()


@declare("minor")
def _() -> None:
    gc.collect(0)


@declare("step")
def _(n: int) -> None:
    gc.collect(1)


@declare("after")
def _(n: int) -> None:
    gc.set_threshold(min(gc.get_count()[0] + n + 1, 2**31 - 1))


@declare("knob enabled on")
def _() -> None:
    gc.enable()


@declare("knob enabled off")
def _() -> None:
    gc.disable()


@declare("knob threshold0 0..2147483647")
def _(n: int) -> None:
    gc.set_threshold(n)


@declare("knob threshold1 0..2147483647")
def _(n: int) -> None:
    tune(1, n)


@declare("knob threshold2 0..2147483647")
def _(n: int) -> None:
    tune(2, n)


@declare("knob debug off")
def _() -> None:
    gc.set_debug(0)


@declare("knob debug save_all")
def _() -> None:
    gc.set_debug(gc.DEBUG_SAVEALL)


@declare("knob debug print")
def _() -> None:
    gc.set_debug(gc.DEBUG_STATS | gc.DEBUG_COLLECTABLE | gc.DEBUG_UNCOLLECTABLE)


@declare("knob callback none")
def _() -> None:
    gc.callbacks.clear()


@declare("knob callback allocates")
def _() -> None:
    gc.callbacks[:] = [lambda phase, info: [[info] for _ in phase]]


@declare("knob callback collects")
def _() -> None:
    gc.callbacks[:] = [lambda phase, info: gc.collect(info["generation"])]


@declare("knob callback inspects")
def _() -> None:
    gc.callbacks[:] = [lambda phase, info: gc.get_objects(0)]


@declare("action collect")
def _() -> None:
    gc.collect(2)


@declare("action freeze")
def _() -> None:
    gc.freeze()
    frozen.add(True)


@declare("action unfreeze")
def _() -> None:
    gc.unfreeze()


@declare("action get_objects")
def _() -> None:
    gc.get_referents(*gc.get_objects(), *map(gc.get_objects, range(3)))


@declare("action get_counts")
def _() -> None:
    repr((gc.get_count(), gc.get_freeze_count(), gc.get_debug(), gc.isenabled()))


@declare("action clear_caches")
def _() -> None:
    getattr(sys, "_clear_internal_caches", sys._clear_type_cache)()


@declare("action clear_garbage")
def _() -> None:
    gc.garbage.clear()


@declare("usage minor full size percent extra")
def _() -> Any:
    young, middle, old = gc.get_stats()
    minor, threshold = young["collections"] + middle["collections"], gc.get_threshold()[0]
    percent = 100 if threshold and gc.isenabled() else 0
    return f"{minor} {old['collections']} {max(gc.get_count()[0], 0)} {percent} {threshold}"


# The protocol.

slots: list[Any] = []
waiting: list[tuple[int, Any]] = []  # finalizers that could not run at once
may_finalize = False


@declare("slots")
def _(n: int) -> None:
    slots.extend([None] * (n - len(slots)))


@declare("look")
def _(i: int, j: int, n: int) -> Any:
    found = slots[i:j]
    words = [f"s {slot} {id(o)}" for slot, o in enumerate(found, i) if o is not None]
    seen = {id(None)}
    reached = found if n else []
    for o in found:
        if id(o) in seen:
            continue
        seen.add(id(o))
        length = 0 if isinstance(o, bytearray | memoryview) else len(o)
        words.append(f"o {id(o)} {length}")
        for index, it in enumerate(o if isinstance(o, list) else map(o.__getitem__, range(length))):
            if it is not None:
                words.append(f"r {index} {id(it)}")
                reached.append(it)
        if type(o) is list:
            continue
        rest = bytes_of(o)
        while rest:
            byte, count = rest[0], len(rest)
            rest = rest.lstrip(rest[:1]) if rest.count(byte) < count else b""
            words.append(f"b {count - len(rest)} {byte}")
        for index in range(len(o.entries) if isinstance(o, WeakList) else 0):
            for letter, it in zip("kv", o.get(index), strict=True):
                if it is not None:
                    words.append(f"{letter} {index} {id(it)}")
                    reached.append(it)
    return " ".join(words)


def finalize(number: int, it: Any) -> None:
    global may_finalize
    if not may_finalize:
        waiting.append((number, it))
        return
    may_finalize, slots[1] = False, it
    answers.write(f"finalize {number}\n")
    serve()
    may_finalize = True


def call(text: str) -> str:
    global may_finalize
    name, *words = text.split()
    operands, target, times, asked, collects = [], 0, 1, False, False
    for word in words:
        letter, number = word[0], int(word[1:])
        if letter in "ovk":
            operands.append(slots[number])
        elif letter in "ijnb":
            operands.append(number)
        elif letter == "x":
            target = number
        elif letter == "q":
            asked = True
        elif letter == "c":
            collects = True
        elif letter == "t":
            times = number
        else:
            operands.append(functools.partial(finalize, number) if letter == "f" else serve)
    if name == "=":
        result = operands[0]
    else:
        function, may_finalize = functions[int(name)], collects
        for _ in range(times):
            result = function(*operands)
    while collects and waiting:
        may_finalize = True
        finalize(*waiting.pop(0))
    may_finalize = False
    if target:
        slots[target] = result
        return "0" if result is None else "1"
    return str(result) if asked else ""


def serve() -> None:
    try:
        while (line := requests.readline()) != "\n":
            if not line:
                os._exit(1)
            answers.write(f"= {';'.join(map(call, line.split(';')))}\n")
    except Exception as error:  # noqa: BLE001
        sys.excepthook(type(error), error, error.__traceback__)
        answers.write(f"raised {type(error).__name__}: {error}\n")
        os._exit(1)


HASHABLE = (
    "instance,mortal,mortal_instance,blob,attributes,slots,class,module,tuples,sets,closures,"
    "generators,frames,exceptions,contexts,partials,iterators,weak_list,weak_values,weak_pairs,"
    "weak_proxies,weak_methods"
)
answers.write(rf"""about CPython {sys.version.split()[0]}
traits counts_references paced
promise collections=2
targets {HASHABLE}
syntax comment # <text>
syntax null None
syntax true True
syntax variable <x> = None
syntax assign <x> = <v>
syntax same <o> is <v>
syntax differs <o> is not <v>
syntax assert assert <v>
syntax if if <v>:\n    <body>
syntax repeat for <i> in range(<n>):\n    <body>
syntax finalizer def <f>(it):\n    global <all>\n    <body>
syntax work def <f>():\n    global <all>\n    <body>
""")
gc.collect()
gc.freeze()  # so that a collection goes through the program's objects alone
while child := os.fork():
    if status := os.waitpid(child, 0)[1]:
        answers.write(f"died {os.waitstatus_to_exitcode(status)}\n")
        sys.exit(1)
answers.write("ready\n")
serve()
os._exit(0)
