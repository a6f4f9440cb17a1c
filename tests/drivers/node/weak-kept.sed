# A weak entry refers to a box around its object, and nothing holds the box.
s/^(const weakly = .*)new WeakRef\(v\)/\1new WeakRef([v])/
s/^(    return this\.refs\[i\]\?\.deref\(\)) \?\? null;/\1?.[0] ?? null;/
s/^(    return super\.value\(i\)\?\.deref\(\)) \?\? null;/\1?.[0] ?? null;/
s/ref\?\.deref\(\) ===/ref?.deref()?.[0] ===/
