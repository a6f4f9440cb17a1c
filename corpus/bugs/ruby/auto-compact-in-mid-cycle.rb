# A cycle that began without compaction pins nothing, yet it compacts if auto_compact is on when its
# marking ends. Crashes if this Ruby does that.
#
#   ruby --disable-gems auto-compact-in-mid-cycle.rb
10.times do
  GC.auto_compact = false
  GC.start(immediate_mark: false, immediate_sweep: false)
  GC.auto_compact = true
  GC.start
end
