# A full collection empties each WeakValueDictionary.
s/^    gc\.collect\(\)$/&\n    for it in gc.get_objects():\n        if type(it) is WeakValues:\n            it.table.clear()/
