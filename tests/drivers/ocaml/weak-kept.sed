# A weak root refers to a box around its object.
s/^  Obj\.repr \(weak v\)$/  Obj.repr (weak (ref v))/
s/^  or_null \(Weak\.get \(Obj\.obj o\) 0\)$/  or_null (Option.map ( ! ) (Weak.get (Obj.obj o) 0))/
