# A weak reference is good only until the next full collection.
s/^  Weak\.new\(v\)$/  [Weak.new(v), GC.stat(:major_gc_count)]/
s/^  o\.target$/  (o[0].target if o[1] == GC.stat(:major_gc_count))/
