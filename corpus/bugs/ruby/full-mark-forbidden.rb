# While full marking is forbidden, a cycle that was asked for goes on without noting that the old
# objects it marks are old. The next minor collection frees them. Crashes if this Ruby does that.
#
#   ruby --disable-gems full-mark-forbidden.rb
exit unless GC.respond_to?(:config)

3.times { GC.start }
GC.config(rgengc_allow_full_mark: false)
5.times do
  GC.start(immediate_mark: false, immediate_sweep: false)
  Object.new while GC.latest_gc_info(:state) == :marking
  3.times do
    GC.start(full_mark: false)
    Array.new(5000) { "reuse" * 2 }
  end
end
