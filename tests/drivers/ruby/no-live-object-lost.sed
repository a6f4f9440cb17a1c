# A minor collection loses the first reference of each instance.
s/^  GC\.start\(full_mark: false\)$/&\n  ObjectSpace.each_object(Instance) { _1[0] = nil if _1.size\&.positive? }/
