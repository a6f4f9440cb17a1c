# A minor collection loses the first reference of each deque.
s/^    gc\.collect\(0\)$/&\n    for it in gc.get_objects():\n        if type(it) is collections.deque and it:\n            it[0] = None/
