#!/usr/bin/env -S ruby --disable-gems
# frozen_string_literal: true

# CRuby 3.1 and later as a subject. See docs/drivers.md.
#
# An object of the program is a String, which is its own payload, or else anything that has `size`,
# `[]` and `[]=`. The protocol is at the end.

require "objspace" # @export ObjectSpace
require "set" # @export Set
require "weakref" # @export WeakRef

Warning[:experimental] = false # @export Ractor

Declaration = Struct.new(:text, :function, :kind, :name)
DECLARATIONS = [] # rubocop:disable Style/MutableConstant
SLOTS = [] # rubocop:disable Style/MutableConstant

def declare(text, &function) = DECLARATIONS << Declaration.new(text, function, *text.split.first(2).map(&:to_sym))

declare "about #{RUBY_DESCRIPTION}"
declare "traits no_resurrection reclaims paced"
declare "promise collections=2 stale=4" # the machine's stack is scanned conservatively
declare "phases none marking sweeping"

declare "syntax comment # <text>"
declare "syntax null nil"
declare "syntax true true"
declare "syntax variable <x> = nil"
declare "syntax assign <x> = <v>"
declare "syntax same <o>.equal?(<v>)"
declare "syntax differs !<o>.equal?(<v>)"
declare 'syntax assert raise "line #{__LINE__} is wrong" unless <v>' # rubocop:disable Lint/InterpolationCheck
declare 'syntax if if <v>\n  <body>\nend'
declare 'syntax repeat <n>.times do |<i>|\n  <body>\nend'
declare 'syntax finalizer <f> = proc do |it|\n  <body>\nend'
declare 'syntax work <f> = proc do\n  <body>\nend'

# ---- Plain objects

def name_for(prefix, index) = :"#{prefix}#{index}" # @export name_for

FIELDS = Hash.new { |names, index| names[index] = :"@r#{index}" } # @export FIELDS

# References in instance variables. Each is added when it is first written, so shapes vary.
module Fields # @export Fields
  attr_reader :size, :payload

  def sized(size, bytes)
    @size = size
    @payload = "\0".b * bytes
    self
  end

  def [](index) = instance_variable_get(FIELDS[index])

  def []=(index, item)
    instance_variable_set(FIELDS[index], item)
  end
end

Instance = Class.new { include Fields } # @export Instance

def payload_of(object) = object.is_a?(String) ? object : object.payload # @export payload_of

def overwrite(string, byte) # @export overwrite
  string[0, string.size] = byte.chr * string.size
end

def copy_items(target, to, source, from, count) # @export copy_items
  items = source.is_a?(Array) ? source[from, count] : Array.new(count) { source[from + _1] }
  return target[to, count] = items if target.is_a?(Array)

  items.each_with_index { |item, index| target[to + index] = item }
end

declare "new bytes" do |n|
  "\0".b * n
end

declare "new refs" do |n|
  Array.new(n)
end

declare "new instance" do |n, b|
  Instance.new.sized(n, b)
end

declare "load" do |o, i|
  o[i]
end

declare "store" do |o, i, v|
  o[i] = v
end

declare "fill" do |o, n|
  overwrite(payload_of(o), n)
end

declare "filled" do |o, n|
  payload_of(o).each_byte.all?(n)
end

declare "copy" do |o, i, v, j, n|
  copy_items(o, i, v, j, n)
end

declare "resize holders=refs" do |o, n|
  n < o.size ? o.slice!(n, o.size) : o.fill(nil, o.size, n - o.size)
end

declare "hash" do |o|
  o.object_id
end

# ---- Collections

# The first incremental cycle after any other marks everything at its first allocation.
def start_marking # @export start_marking
  2.times do
    GC.start(immediate_mark: false, immediate_sweep: false)
    break if Object.new && GC.latest_gc_info(:state) == :marking
  end
end

# Only allocation moves a cycle on. Nothing is left to do after a heap's worth of it.
def advance(allocations) # @export advance
  start_marking if GC.latest_gc_info(:state) == :none
  cycle = GC.count
  [allocations, GC.stat(:heap_available_slots)].min.times do
    break if GC.count != cycle || GC.latest_gc_info(:state) == :none

    Object.new
  end
end

# With room to spare, everything that can move does. The room doubles the heap, hence the limit.
def move_everything # @export move_everything
  room = RUBY_VERSION < "3.2" ? :double_heap : :expand_heap
  GC.verify_compaction_references(toward: :empty, room => GC.stat(:heap_available_slots) < 100_000)
end

declare "full" do
  GC.start
end

declare "minor" do
  GC.start(full_mark: false)
end

declare "step" do |n|
  advance(n)
end

declare "verify" do
  GC.verify_internal_consistency
end

declare "action start_marking" do
  start_marking
end

declare "action start_sweeping" do
  GC.start(immediate_sweep: false)
end

declare "action start_minor_sweeping" do
  GC.start(full_mark: false, immediate_sweep: false)
end

declare "action pass_malloc_limit" do
  String.new(capacity: GC.stat(:malloc_increase_bytes_limit))
end

declare "action compact" do
  GC.compact
end

declare "action move_everything" do
  move_everything
end

if Process.respond_to?(:warmup)
  declare "action warmup" do
    Process.warmup
  end
end

# Compiled code and call caches have references of their own, as a class has to its subclasses.
declare "action compile" do
  RubyVM::InstructionSequence.compile("Class.new(Struct) { def f = [/a/, 1r] }.superclass.subclasses").eval
end

if defined?(RubyVM::YJIT.enable)
  declare "action yjit" do
    RubyVM::YJIT.enable
  end
end

declare "action each_object" do
  ObjectSpace.each_object(Array, &:size)
end

declare "action statistics" do
  [GC.stat, GC.total_time, GC.latest_compact_info, GC::Profiler.raw_data, GC::Profiler.clear]
end

declare "action count_objects" do
  [ObjectSpace.count_objects, ObjectSpace.memsize_of_all]
end

# ---- Settings

declare "knob collection enabled" do
  GC.enable
end

declare "knob collection disabled" do
  GC.disable
end

declare "knob auto_compact off" do
  GC.auto_compact = false
end

declare "knob auto_compact on" do
  GC.auto_compact = true
end

if GC.respond_to?(:config)
  declare "knob rgengc_allow_full_mark on" do
    GC.config(rgengc_allow_full_mark: true)
  end

  declare "knob rgengc_allow_full_mark off" do
    GC.config(rgengc_allow_full_mark: false)
  end
end

# The sum of 1 for minor collections, 2 for lazy sweeping and 4 for full marking after malloc.
declare "knob stress 0..7" do |n|
  GC.stress = n
end

declare "knob measure_total_time on" do
  GC.measure_total_time = true
end

declare "knob measure_total_time off" do
  GC.measure_total_time = false
end

declare "knob profiler off" do
  GC::Profiler.disable
end

declare "knob profiler on" do
  GC::Profiler.enable
end

declare "knob trace_allocations off" do
  ObjectSpace.trace_object_allocations_stop
end

declare "knob trace_allocations on" do
  ObjectSpace.trace_object_allocations_start
end

# Ruby reads these only as it starts. Each has a tight value and a roomy one.
def start_up_settings # @export start_up_settings
  { HEAP_INIT_SLOTS: [10_000, 30_000], **(0..4).to_h { [:"HEAP_#{_1}_INIT_SLOTS", [1, 5000]] },
    HEAP_FREE_SLOTS: [1, 20_000], HEAP_GROWTH_FACTOR: [1.01, 3], HEAP_GROWTH_MAX_SLOTS: [500, 0],
    HEAP_FREE_SLOTS_MIN_RATIO: [0.01, 0.4], HEAP_FREE_SLOTS_GOAL_RATIO: [0.03, 0.6],
    HEAP_FREE_SLOTS_MAX_RATIO: [0.05, 0.9], HEAP_OLDOBJECT_LIMIT_FACTOR: [1.01, 10],
    HEAP_REMEMBERED_WB_UNPROTECTED_OBJECTS_LIMIT_RATIO: [0, 1],
    MALLOC_LIMIT: [100_000, 40_000_000], MALLOC_LIMIT_MAX: [200_000, 50_000_000],
    OLDMALLOC_LIMIT: [500_000, 100_000_000], OLDMALLOC_LIMIT_MAX: [1_000_000, 200_000_000],
    MALLOC_LIMIT_GROWTH_FACTOR: [1.01, 3], OLDMALLOC_LIMIT_GROWTH_FACTOR: [1.01, 3] }
end

def restart_tuned(&choice) # @export restart_tuned
  settings = start_up_settings.to_h { |name, values| ["RUBY_GC_#{name}", choice.call(values).to_s] }
  return if settings.any? { |name, _| ENV.key?(name) }

  exec(settings, "/proc/self/exe", "--disable-gems", $PROGRAM_NAME)
end

declare "knob tuning usual when=start" do
  nil
end

declare "knob tuning tight when=start" do
  restart_tuned(&:first)
end

declare "knob tuning roomy when=start" do
  restart_tuned(&:last)
end

# Ruby promises to collect when malloc has given out more than its limit. Growing a block may pass
# the limit unnoticed, so twice that is claimed.
declare "usage minor full phase footprint size percent extra" do
  format("%d %d %s %d %d %d %d", # rubocop:disable Style/FormatStringToken
         SERVER.pipes.count(:minor_gc_count), SERVER.pipes.count(:major_gc_count), GC.latest_gc_info(:state),
         GC.stat(:heap_allocated_pages) * GC::INTERNAL_CONSTANTS[:HEAP_PAGE_SIZE],
         GC.stat(:malloc_increase_bytes), SERVER.disabled? ? 0 : 100, 2 * GC.stat(:malloc_increase_bytes_limit))
end

# ---- Strings

declare "type shared_string bytes" do |n|
  ("\0".b * (n + 1)).byteslice(1, n)
end

declare "type roomy_string bytes" do |n|
  String.new("\0".b * n, capacity: (2 * n) + 700)
end

declare "action share on=bytes,shared_string,roomy_string" do |o|
  o.replace(o.dup.freeze)
end

declare "action intern on=bytes,shared_string" do |o|
  o.replace(-o)
end

declare "action to_sym on=bytes,shared_string" do |o|
  o.replace(o.to_sym.to_s).force_encoding(Encoding::BINARY)
end

declare "action match on=bytes,shared_string" do |o|
  o.replace(o.match(//n).post_match)
end

declare "action outgrow on=bytes,shared_string,roomy_string" do |o|
  (o << ("." * 700)).slice!(-700, 700)
end

declare "action marshal on=bytes" do |o|
  o.replace(Marshal.load(Marshal.dump(o.b)))
end

# ---- Arrays. The ways that take time by the length are for short ones.

declare "type short_array refs refs=300" do |n|
  Array.new(n)
end

declare "way splice holders=refs,short_array values=any,null" do |o, i, v|
  o[i, 1] = [v]
end

declare "way array_fill holders=refs,short_array values=any,null" do |o, i, v|
  o.fill(v, i, 1)
end

declare "way push holders=refs,short_array values=any,null index=last" do |o, _, v|
  o.pop
  o.push(v)
end

declare "way concat holders=refs,short_array values=any,null index=last" do |o, _, v|
  o.pop
  o.concat([v])
end

declare "way unshift holders=short_array values=any,null index=first" do |o, _, v|
  o.shift
  o.unshift(v)
end

declare "way insert holders=short_array values=any,null" do |o, i, v|
  o.insert(i, v).delete_at(i + 1)
end

declare "way array_replace holders=short_array values=any,null" do |o, i, v|
  o.replace(o.dup.fill(v, i, 1))
end

declare "way map holders=short_array values=any,null" do |o, i, v|
  o.map!.with_index { |item, index| index == i ? v : item }
end

declare "action rotate on=refs,short_array" do |o|
  o.rotate!.reverse!.rotate!.reverse!
end

declare "action sort on=short_array" do |o|
  o.sort_by!.with_index { |_, index| index }
end

declare "action share_items on=refs,short_array" do |o|
  o.replace(o.dup)
end

declare "action regrow on=refs,short_array" do |o|
  o.concat(Array.new(100)).pop(100)
end

# ---- Hashes, sets and structs

declare "type hash refs refs=300" do |n|
  Array.new(n) { [_1, nil] }.to_h
end

declare "way reinsert holders=hash values=any,null" do |o, i, v|
  o.delete(i)
  o.store(i, v)
end

declare "way update holders=hash values=any,null" do |o, i, v|
  o.update(i => v)
end

declare "way update_by_block holders=hash values=any,null" do |o, i, v|
  o.update(i => nil) { v }
end

declare "way hash_replace holders=hash values=any,null" do |o, i, v|
  o.replace(o.merge(i => v))
end

declare "way transform_values holders=hash values=any,null" do |o, i, v|
  o.transform_values!.with_index { |item, index| o.keys[index] == i ? v : item }
end

declare "action rehash on=hash" do |o|
  o.rehash
end

declare "action compare_by_identity on=hash" do |o|
  o.compare_by_identity
end

declare "action grow_and_filter on=hash" do |o|
  o.update(("a".."z").to_h { [_1, _1] }).select! { |key, _| key.is_a?(Integer) }
end

declare "action transform_keys on=hash" do |o|
  o.transform_keys!(&:to_s).transform_keys!(&:to_i)
end

# A Set's references are in its members, which nothing else holds.
module Members # @export Members
  Member = Class.new { attr_accessor :index, :item }

  def self.member(index, item = nil)
    Member.new.tap do |member|
      member.index = index
      member.item = item
    end
  end

  def [](index) = find { _1.index == index }.item

  def []=(index, item)
    delete_if { _1.index == index }.add(Members.member(index, item))
  end
end

declare "type set refs refs=20" do |n|
  Set.new(Array.new(n) { Members.member(_1) }).extend(Members)
end

declare "action set_replace on=set" do |o|
  o.replace(Set.new(o, &:dup))
end

declare "action set_merge on=set" do |o|
  o.map(&:dup).then { o.clear.merge(_1) }
end

declare "action set_map on=set" do |o|
  o.map!(&:dup).compare_by_identity.reset
end

# One member is spare, since a Struct must have one.
STRUCTS = Hash.new do |structs, size| # @export STRUCTS
  structs[size] = Struct.new(*(0..size).map { name_for("r", _1) }) { define_method(:size) { size } }
end

declare "type struct refs refs=100" do |n|
  STRUCTS[n].new
end

declare "way setter holders=struct values=any,null" do |o, i, v|
  o.send(format("r%d=", i), v)
end

declare "way initialize_copy holders=struct values=any,null" do |o, i, v|
  o.send(:initialize_copy, o.dup.tap { _1[i] = v })
end

# ---- Variables of every kind

# Objects other than plain ones have their instance variables in a table apart.
def builtin(choice) # @export builtin
  [-> { proc {} }, -> { Time.at(0) }, -> { Regexp.new("a") }, -> { RuntimeError.new }, -> { "a".match(/a/) },
   -> { Mutex.new }].then { _1[choice % _1.size].call }
end

declare "type class instance refs=100" do |n, b|
  Class.new.extend(Fields).sized(n, b)
end

declare "type builtin instance refs=100" do |n, b|
  builtin(n + b).extend(Fields).sized(n, b)
end

declare "way remove_variable holders=instance,class,builtin values=any,null" do |o, i, v|
  o.remove_instance_variable(FIELDS[i]) if o.instance_variable_defined?(FIELDS[i])
  o[i] = v
end

# References that an owner keeps by name.
class Named # @export Named
  attr_reader :size

  def initialize(size, owner, prefix, reader, &writer)
    @size = size
    @owner = owner
    @names = Array.new(size) { name_for(prefix, _1) }
    @reader = reader
    @writer = writer
    size.times { self[_1] = nil }
  end

  def [](index) = @owner.send(@reader, @names[index])

  def []=(index, item)
    @writer.call(@owner, @names[index], item)
  end
end

def new_binding = binding # @export new_binding

def redefine_constant(owner, name, item) # @export redefine_constant
  owner.send(:remove_const, name) if owner.const_defined?(name, false)
  owner.const_set(name, item)
end

def redefine_method(owner, name, item) = owner.define_singleton_method(name) { item } # @export redefine_method

declare "type binding refs refs=20" do |n|
  Named.new(n, new_binding, "r", :local_variable_get, &:local_variable_set)
end

declare "type class_variables refs refs=20" do |n|
  Named.new(n, Class.new, "@@r", :class_variable_get, &:class_variable_set)
end

declare "type constants refs refs=20" do |n|
  Named.new(n, Module.new, "R", :const_get) { |*arguments| redefine_constant(*arguments) }
end

declare "type methods refs refs=20" do |n|
  Named.new(n, Object.new, "r", :send) { |*arguments| redefine_method(*arguments) }
end

declare "type fiber_locals refs refs=20" do |n|
  Named.new(n, Thread.new { nil }.join, "r", :[], &:[]=)
end

# ---- Objects that hold one thing. Each reference is in a box, which a store replaces.

# The block makes a box, and the message `opener` gets its item out.
class Boxes # @export Boxes
  def initialize(size, opener, &maker)
    @boxes = Array.new(size)
    @opener = opener
    @maker = maker
  end

  def size = @boxes.size
  def [](index) = @boxes[index]&.send(@opener)

  def []=(index, item)
    @boxes[index] = item && @maker.call(item)
  end
end

def closure(item) = -> { item } # @export closure

# Only the stack of a suspended fiber holds the item. Other threads cannot resume it to ask.
class Suspended # @export Suspended
  def initialize(item)
    @weak = WeakRef.new(item)
    @fiber = Fiber.new { [Fiber.yield, Fiber.yield] }
    @fiber.resume
    @fiber.resume(item)
  end

  def item = @weak.__getobj__
end

# A queue can be read only by taking from it.
class Queued < Thread::Queue # @export Queued
  def item = pop.tap { push(_1) }
end

declare "type closure refs" do |n|
  Boxes.new(n, :call) { closure(_1) }
end

declare "type range refs" do |n|
  Boxes.new(n, :begin) { Range.new(_1, nil) }
end

declare "type bound_method refs" do |n|
  Boxes.new(n, :call) { _1.method(:itself) }
end

declare "type enumerator refs" do |n|
  Boxes.new(n, :first) { [_1].each.lazy.map(&:itself) + [] }
end

declare "type hash_default refs" do |n|
  Boxes.new(n, :default) { Hash.new(_1) }
end

declare "type queue refs" do |n|
  Boxes.new(n, :item) { Queued.new.push(_1) }
end

declare "type fiber refs refs=8" do |n|
  Boxes.new(n, :item) { Suspended.new(_1) }
end

Datum = Data.define(:item) if RUBY_VERSION >= "3.2" # @export Datum

if defined?(Datum)
  declare "type data refs" do |n|
    Boxes.new(n, :item) { Datum.new(item: _1) }
  end
end

# ---- Any object

declare "action clone on=any" do |o|
  o.clone
end

declare "action singleton_class on=any" do |o|
  o.singleton_class.prepend(Module.new)
end

declare "action add_variable on=any" do |o|
  o.instance_variable_set(:@extra, Object.new)
end

declare "action inspect_memory on=any" do |o|
  [ObjectSpace.memsize_of(o), ObjectSpace.reachable_objects_from(o), ObjectSpace.dump(o)]
end

# ---- Weak references and finalizers

# A WeakMap from each entry's index to its value.
class WeakValues < Array # @export WeakValues
  attr_reader :entry_count

  def initialize(size, entry_count)
    super(size)
    @entry_count = entry_count
    @map = ObjectSpace::WeakMap.new
  end

  def key(_index) = nil
  def value(index) = @map[index]
  def put(index, _key, value) = value ? @map[index] = value : remove(index)
  def remove(key) = @map.respond_to?(:delete) ? @map.delete(key) : @map[key] = nil
  def traverse = [@map.size, @map.keys, @map.values, @map.to_a]
end

# A WeakMap from each entry's key to its value, and another that finds the key.
class WeakPairs < WeakValues # @export WeakPairs
  def initialize(...)
    super
    @keys = WeakValues.new(0, entry_count)
  end

  def key(index) = @keys.value(index).then { _1 if _1 && @map[_1] }
  def value(index) = @keys.value(index).then { _1 && @map[_1] }

  def put(index, key, value)
    @keys.value(index).then { remove(_1) if _1 && !_1.equal?(key) }
    @keys.put(index, nil, key)
    @map[key] = value if key
  end
end

# A WeakRef that answers nil once it is cleared.
class Weak < WeakRef # @export Weak
  def target
    __getobj__ if weakref_alive?
  rescue WeakRef::RefError
    nil
  end
end

# Object ids. Once there has been a Ractor, an id no longer gives its object, so WeakRefs stand by.
class WeakIds < WeakValues # @export WeakIds
  def put(index, _key, value)
    (@ids ||= {})[index] = value && [value.object_id, Weak.new(value)]
  end

  def value(index)
    id, weak = @ids&.[](index)
    id && ObjectSpace._id2ref(id)
  rescue RangeError
    weak.target
  end
end

declare "type weak_values refs weak=values" do |n, j|
  WeakValues.new(n, j)
end

declare "type weak_pairs refs weak=both" do |n, j|
  WeakPairs.new(n, j)
end

declare "type weak_ids refs weak=values" do |n, j|
  WeakIds.new(n, j)
end

declare "store_weak" do |o, i, k, v|
  o.put(i, k, v)
end

declare "load_weak" do |o, i|
  o.value(i)
end

declare "load_key" do |o, i|
  o.key(i)
end

declare "action traverse on=weak_values,weak_pairs" do |o|
  o.traverse
end

declare "weak_root" do |v|
  Weak.new(v)
end

declare "weak_read" do |o|
  o.target
end

# A WeakKeyMap holds its values strongly, so they are ordinary references. Each store leaves a key to die.
class WeaklyKeyed # @export WeaklyKeyed
  def initialize(size)
    @map = ObjectSpace::WeakKeyMap.new
    @keys = Array.new(size) { Object.new }
  end

  def size = @keys.size
  def [](index) = @map[@map.getkey(@keys[index])]

  def []=(index, item)
    index.even? ? @map[@keys[index]] = Object.new : @map.delete(@keys[index])
    @map[@keys[index] = Object.new] = item
  end

  def refill
    items = @keys.map { @map[_1] }
    @map.clear
    @keys.zip(items) { |key, item| @map[key] = item }
  end
end

if defined?(ObjectSpace::WeakKeyMap)
  declare "type weak_key_map refs refs=300" do |n|
    WeaklyKeyed.new(n)
  end

  declare "action clear_and_refill on=weak_key_map" do |o|
    o.refill
  end
end

# A copy of an object gets its finalizers too, and is told apart by its id.
def finalizer_for(id, action) = proc { action.call(nil) if _1 == id } # @export finalizer_for

declare "finalize" do |o, f|
  ObjectSpace.define_finalizer(o, finalizer_for(o.object_id, f))
end

declare "action undefine_finalizer on=any" do |o|
  ObjectSpace.undefine_finalizer(o.clone.tap { ObjectSpace.define_finalizer(_1, [].method(:push)) })
end

# ---- Roots

def root_name = name_for("Root", Object.new.object_id) # @export root_name

# A sleeping thread, which has the item on its stack and hands it out when asked.
class Keeper # @export Keeper
  def initialize(item)
    @asks = Thread::Queue.new
    @answers = Thread::Queue.new
    @thread = Thread.new(item) { |held| @answers << held while @asks.pop }
  end

  def item = @asks.push(true).then { @answers.pop }
  def stop = @asks.close.then { @thread.join }
end

declare "root constant" do |v|
  root_name.tap { Object.const_set(_1, v) }
end

declare "read constant" do |o|
  Object.const_get(o)
end

declare "unroot constant" do |o|
  Object.send(:remove_const, o)
end

declare "root ractor_local" do |v|
  root_name.tap { Ractor.current[_1] = v }
end

declare "read ractor_local" do |o|
  Ractor.current[o]
end

declare "unroot ractor_local" do |o|
  Ractor.current[o] = nil
end

declare "root thread_stack" do |v|
  Keeper.new(v)
end

declare "read thread_stack" do |o|
  o.item
end

declare "unroot thread_stack" do |o|
  o.stop
end

# ---- Threads. A Ractor cannot see the program's objects, so it only collects, allocates and copies.

def result_of(ractor) = ractor.respond_to?(:value) ? ractor.value : ractor.take # @export result_of

declare "thread thread" do |w|
  Thread.new(&w).join
end

declare "thread fiber" do |w|
  Fiber.new(&w).resume
end

declare "action ractor_collects" do
  result_of(Ractor.new { GC.start(full_mark: false) })
end

declare "action ractor_allocates" do
  result_of(Ractor.new { Array.new(20) { "." * 40 * _1 } })
end

declare "action ractor_copies on=bytes,shared_string" do |o|
  o.replace(result_of(Ractor.new { Ractor.receive }.send([o.b]))[0])
end

declare "action ractor_moves on=bytes,shared_string" do |o|
  o.replace(result_of(Ractor.new { Ractor.receive }.send([o.b], move: true))[0])
end

# ---- The protocol. It makes little garbage, since garbage moves the collector on.

# Describes objects. An ID is an object's place in the order of finding.
class Look
  WORDS = { slot: "s %d %d ", object: "o %d %d ", reference: "r %d %d ", value: "v %d %d ", key: "k %d %d ",
            run: "b %d %d " }.freeze

  def initialize
    @ids = {}.compare_by_identity
    @found = []
    @template = +""
    @numbers = []
  end

  def at(first, stop, deep)
    first.upto(stop - 1) { link(:slot, _1, SLOTS[_1]) }
    deep ? @found.each { describe(_1) } : @found.size.times { describe(@found[_1]) }
    @template % @numbers
  ensure
    @ids.clear
    @found.clear
  end

  private

  def say(word, first, second)
    @template << WORDS[word]
    @numbers << first << second
  end

  def link(word, index, object)
    say(word, index, @ids[object] ||= @found.push(object).size) if object
  end

  def describe(object)
    say(:object, @ids[object], object.is_a?(String) ? 0 : object.size)
    return payload(object) if object.is_a?(String)

    references(object)
    payload(object.payload) if object.is_a?(Fields)
    entries(object) if object.is_a?(WeakValues)
  end

  def references(object)
    object.size.times { link(:reference, _1, object[_1]) } unless object.is_a?(Array) && object.none?
  end

  def entries(object)
    object.entry_count.times do |index|
      link(:value, index, object.value(index))
      link(:key, index, object.key(index))
    end
  end

  def payload(string)
    return if string.empty?
    return say(:run, string.size, string.ord) if string.count(BYTES[string.ord]) == string.size

    string.each_byte { say(:run, 1, _1) }
  end

  BYTES = Array.new(256) { _1.chr.b }.freeze
end

declare "slots" do |n|
  SLOTS.fill(nil, SLOTS.size...n)
end

declare "look" do |i, j, n|
  Look.new.at(i, j, n != 0)
end

# Reads the calls of a request in place, one at a time.
class Calls
  LETTERS = Array.new(128) { _1.chr.to_sym }.freeze
  IDENTITY = Declaration.new("=", :itself.to_proc)

  attr_reader :declaration, :operands, :options

  def initialize
    @operands = []
    @options = {}
  end

  def each_in(line)
    @line = line
    @at = 0
    while @at < line.size
      read_call
      yield
      @operands.clear
      @options.clear
    end
  end

  # Yields before each time that it calls the function, and returns the last value.
  def make
    value = nil
    @options.fetch(:t, 1).times do
      yield if block_given?
      value = @declaration.function.call(*@operands)
    end
    value
  end

  private

  def read_call
    @declaration = @line.getbyte(@at) == 61 && letter ? IDENTITY : DECLARATIONS[number]
    read_word(letter, number) while letter == :" "
  end

  def read_word(letter, number)
    case letter
    when :o, :v, :k then @operands << SLOTS[number]
    when :i, :j, :n, :b then @operands << number
    when :f then @operands << SERVER.finalizer(number)
    when :w then @operands << SERVER.work
    else @options[letter] = number
    end
  end

  def letter = LETTERS[@line.getbyte((@at += 1) - 1)]

  def number
    value = 0
    while (digit = @line.getbyte(@at) - 48) >= 0 && digit <= 9
      value = (10 * value) + digit
      @at += 1
    end
    value
  end
end

# A case that restarts Ruby goes through its requests again there, without answering
# twice. The environment carries them over, with the counts of answers and of collections.
class Pipes
  VARIABLE = "TENURE_RUBY_HISTORY"

  def initialize
    @requests = IO.new(3, "rb")
    @answers = IO.new(4, "wb").tap { _1.sync = true }
    counts, *@to_repeat = ENV.fetch(VARIABLE, "0 0 0").lines
    @to_skip, minor, major = counts.split.map(&:to_i)
    @earlier = { minor_gc_count: minor, major_gc_count: major }
    @heard = []
    @answered = 0
  end

  def restarted? = @to_repeat.any?
  def count(kind) = @earlier[kind] + GC.stat(kind)
  def receive = (@to_repeat.shift || @requests.gets || exit!(1)).tap { @heard&.push(_1) }
  def answer(line) = (@answered += 1) > @to_skip && announce(line)
  def announce(line) = @answers.puts(line)
  def forget = @heard = nil
  def save = ENV[VARIABLE] = "#{@answered} #{count(:minor_gc_count)} #{count(:major_gc_count)}\n#{@heard.join}"
end

# Answers requests. GC.stress is on, and finalizers can serve, only inside the program's own calls.
class Server
  STRESSED_COLLECTIONS = 20 # GC.stress ends after so many, since each takes as long as many steps

  attr_reader :pipes

  def initialize
    @pipes = Pipes.new
    @due = []
  end

  def run
    trap("PIPE", "SYSTEM_DEFAULT")
    serve.then { exit!(0) } if @pipes.restarted?
    DECLARATIONS.each { @pipes.announce(_1.text) }
    serve_cases
  end

  def disabled? = @disabled
  def work = proc { aside { serve } }
  def finalizer(number) = proc { Thread.current == @interruptible ? finalize(number) : @due << number }

  private

  def serve_cases
    loop do
      _, status = Process.wait2(fork { serve_case })
      break @pipes.announce("died #{status.exitstatus || -status.termsig}") unless status.success?
    end
  end

  def serve_case
    GC.start # so that it does not matter how many cases the parent has seen
    @pipes.announce("ready")
    serve
    exit!(0)
  end

  def serve
    calls = Calls.new
    while (line = @pipes.receive) != "\n"
      answer = +"= "
      calls.each_in(line) { answer << result(calls) << ";" }
      @pipes.answer(answer.chop! << "\n")
    end
  rescue Exception => e # rubocop:disable Lint/RescueException
    @pipes.announce("raised #{e.class}: #{e.message[/.*/]}")
    exit!(1)
  end

  def result(calls)
    return calls.make.to_s if calls.options[:q]

    value = inside(calls)
    finalize(@due.shift) while calls.options[:c] && @due.any?
    calls.options[:x] ? keep(calls.options[:x], value) : ""
  end

  # Once the program holds an object, it is too late for a restart.
  def keep(slot, value)
    @pipes.forget if value
    (SLOTS[slot] = value) ? "1" : "0"
  end

  # A function that was given an object may have it half changed, so finalizers wait for its end.
  def inside(calls)
    note(calls.declaration, calls.operands)
    @interruptible = Thread.current if calls.options[:c] && calls.operands.all?(Integer)
    calls.make { GC.stress = GC.count < @stress_ends && @stress if @stress }
  ensure
    @interruptible = nil
    GC.stress = false if @stress
  end

  def note(declaration, operands)
    case declaration.kind == :knob && declaration.name
    when :tuning then @pipes.save
    when :collection then @disabled = declaration.text.end_with?("disabled")
    when :stress
      @stress = operands.first
      @stress_ends = GC.count + STRESSED_COLLECTIONS
    end
  end

  def aside
    outer = [@interruptible, GC.stress]
    @interruptible = nil
    GC.stress = false
    yield
    @interruptible, GC.stress = outer
  end

  def finalize(number)
    aside do
      @pipes.announce("finalize #{number}")
      serve
    end
  end
end

SERVER = Server.new

# As in a program that has run a while, Ruby's own objects are old, and pages have holes.
SURVIVORS = Array.new(10_000) { Object.new }.each_slice(50).map(&:first) # @export
4.times { GC.start } # @export

SERVER.run
