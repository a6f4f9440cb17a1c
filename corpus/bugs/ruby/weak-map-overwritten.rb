# When a value that a WeakMap once had for a key dies, the key's present value goes too. Exits with 1
# if this Ruby does that.
#
#   ruby --disable-gems weak-map-overwritten.rb
map = ObjectSpace::WeakMap.new
live = Object.new
100.times do |key|
  map[key] = Object.new
  map[key] = live
end
GC.start
exit(100.times.all? { map[_1].equal?(live) })
