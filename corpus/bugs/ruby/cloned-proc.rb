# The clone of a Proc is flagged as having an object id if the original has one. Freeing the clone
# then looks for that id, and crashes if this Ruby has the bug.
#
#   ruby --disable-gems cloned-proc.rb
original = proc {}
original.object_id
100.times { original.clone }
GC.start
