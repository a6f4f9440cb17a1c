# Starting a Ractor while allocations are traced crashes, if this Ruby has the bug.
#
#   ruby --disable-gems traced-ractor.rb
require "objspace"

Warning[:experimental] = false
ObjectSpace.trace_object_allocations_start
ractor = Ractor.new { nil }
ractor.respond_to?(:value) ? ractor.value : ractor.take
