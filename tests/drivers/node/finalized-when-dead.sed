# A finalizer waits for the death of another object.
s/^  registry\.register\(o, f\);/  registry.register([o], f);/
