# A finalizer goes on a copy of its object.
s/^  ObjectSpace\.define_finalizer\(o, finalizer_for\(o\.object_id, f\)\)$/  ObjectSpace.define_finalizer(o.clone, f)/
