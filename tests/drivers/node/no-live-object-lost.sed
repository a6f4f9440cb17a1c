# An array holds weakly what is stored in it.
s/^(const store = .*)\(o\[i\] = v\)/\1(o[i] = v \&\& new WeakRef(v))/
s/^(const load = .*)\? o\[i\] :/\1? (o[i] instanceof WeakRef ? o[i].deref() : o[i]) :/
