# A string that is moved to a Ractor is put in the smallest size of slot, even if its bytes lie in a
# larger one. Crashes or exits with 1 if this Ruby does that.
#
#   ruby --disable-gems moved-string.rb
Warning[:experimental] = false
ractor = Ractor.new { Ractor.receive }.send(["a" * 100], move: true)
moved, = ractor.respond_to?(:value) ? ractor.value : ractor.take
exit(moved == "a" * 100)
