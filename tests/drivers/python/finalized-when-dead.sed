# A step finalizes objects, be they dead or not.
s/^    gc\.collect\(1\)$/&\n    for it in gc.get_objects():\n        if type(it) is Mortal:\n            it.__del__()\n            it.finalizer = None/
