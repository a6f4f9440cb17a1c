// What the program does.
#include <algorithm>

#include "heap.hpp"

namespace tenure::driver {

Arguments Heap::size_of(tenure_shape shape) {
  if (shape.bytes > payload_.size()) payload_.resize(shape.bytes);
  if (shape.kind == TENURE_INSTANCE) return {{'n', shape.refs}, {'b', shape.bytes}};
  return {{'n', shape.kind == TENURE_BYTE_ARRAY ? shape.bytes : shape.refs}};
}

// The checker reads a new object at once, so the look at it goes in the same batch.
tenure_ref Heap::make(Function function, Arguments arguments) {
  const Slot slot = new_temporary();
  arguments.push_back({'x', slot});
  const std::size_t made = add_collecting(function, std::move(arguments));
  const std::size_t looked = add_look(slot, slot + 1, false);
  const std::vector<std::string> results = ask_with_usage();
  is_filled_[slot] = truth_of(results[made]);
  const tenure_ref object = handle_for(slot);
  if (object != 0) describe(object, results[looked]);
  return object;
}

tenure_ref Heap::allocate(tenure_shape shape) {
  return make(driver_.plain.at(shape.kind), size_of(shape));
}

tenure_ref Heap::allocate_as(const tenure_request* request) {
  const Function type = driver_.types.at(request->type);
  Arguments arguments = size_of(request->shape);
  if (!type->option("weak").empty())
    arguments.push_back({'j', request->weakness != TENURE_STRONG ? request->entries : 0});
  return make(type, std::move(arguments));
}

void Heap::allocate_garbage(tenure_shape shape, std::uint32_t count) {
  Arguments arguments = size_of(shape);
  arguments.push_back({'t', count});
  if (count != 0) call_collecting(driver_.plain.at(shape.kind), std::move(arguments));
}

tenure_ref Heap::get_root(std::uint32_t variable) {
  return walked_.empty() ? handle_for(variables_ + variable) : walked_[variables_ + variable];
}

void Heap::set_root(std::uint32_t variable, tenure_ref value) {
  // What a walk saw is of no more use.
  const bool was_walking = !walked_.empty();
  changing();
  const Slot slot = variables_ + variable;
  const Slot from = slot_of(value);
  Slot refuge = null_slot;  // for the object that handles still name by this slot
  for (std::size_t i = 0; i < handles_.size() && !was_walking; ++i) {
    if (handles_[i].slot != slot) continue;
    if (refuge == null_slot) move(slot, refuge = new_temporary());
    handles_[i].slot = refuge;
  }
  move(from, slot);
}

tenure_ref Heap::load(tenure_ref object, std::uint32_t index) {
  if (!walked_.empty()) return linked(object, 'r', index);
  return fetch(driver_.load, {{'o', slot_of(object)}, {'i', index}});
}

void Heap::store(tenure_ref object, std::uint32_t index, tenure_ref value) {
  changing();
  requests_.add(driver_.store, {{'o', slot_of(object)}, {'i', index}, {'v', slot_of(value)}});
}

bool Heap::store_by(std::uint32_t way, tenure_ref object, std::uint32_t index, tenure_ref value) {
  call_collecting(driver_.ways[way], {{'o', slot_of(object)}, {'i', index}, {'v', slot_of(value)}});
  return true;
}

void Heap::copy(tenure_ref source, std::uint32_t source_index, tenure_ref target,
                std::uint32_t target_index, std::uint32_t count) {
  changing();
  requests_.add(driver_.all.find("copy"), {{'o', slot_of(target)},
                                           {'i', target_index},
                                           {'v', slot_of(source)},
                                           {'j', source_index},
                                           {'n', count}});
}

bool Heap::resize(tenure_ref object, tenure_shape shape) {
  call_collecting(driver_.all.find("resize"), {{'o', slot_of(object)}, size_of(shape)[0]});
  return true;
}

std::uint32_t Heap::identity_hash(tenure_ref object) {
  const std::string hash = ask(driver_.all.find("hash"), {{'o', slot_of(object)}});
  if (hash.empty() || hash.find_first_not_of("-0123456789") != std::string::npos)
    garbled("a hash", hash);
  return static_cast<std::uint32_t>(std::hash<std::string>()(hash));
}

void Heap::collect(tenure_collection kind) {
  if (kind != TENURE_FULL) return call_collecting(driver_.all.find("minor"), {});
  // A finalizer that waits in the driver's queue would keep its object through the collection.
  if (!finalizers_.empty()) add_collecting(nullptr, {{'v', null_slot}});
  call_collecting(driver_.all.find("full"), {});
}

void Heap::step(std::uint32_t work) { call_collecting(driver_.all.find("step"), {{'n', work}}); }

void Heap::collect_after(std::uint32_t allocations) {
  call_collecting(driver_.all.find("after"), {{'n', allocations}});
}

void Heap::set_knob(std::uint32_t knob, std::uint32_t value) {
  const std::vector<Function>& values = driver_.knobs[knob];
  is_range(*values[0]) ? call_collecting(values[0], {{'n', value}})
                       : call_collecting(values[value], {});
}

void Heap::act(std::uint32_t action, tenure_ref object) {
  call_collecting(driver_.actions[action],
                  object != 0 ? Arguments{{'o', slot_of(object)}} : Arguments{});
}

// A verifier that complains ends the driver.
const char* Heap::verify() {
  write_payload_back();
  requests_.add(driver_.all.find("verify"), {});
  ask_aside();
  return nullptr;
}

void Heap::run_on(std::uint32_t thread, void (*work)(void*), void* argument) {
  const std::size_t calls = requests_.enter(driver_.threads.at(thread - 1), {{'w', 0}});
  work(argument);
  release();
  requests_.leave(calls);
}

std::uintptr_t Heap::add_root(std::uint32_t kind, tenure_ref object) {
  const auto token = static_cast<Slot>(std::ranges::find(readers_, nullptr) - readers_.begin());
  const Function root = driver_.roots[kind];
  readers_.at(token) = driver_.all.find("read", root->name);
  call_collecting(root, {{'v', slot_of(object)}, {'x', tokens_ + token}});
  return token;
}

tenure_ref Heap::read_root(std::uint32_t /*kind*/, std::uintptr_t token) {
  if (!walked_.empty()) return walked_[tokens_ + token];
  return fetch(readers_[token], {{'o', tokens_ + token}});
}

void Heap::remove_root(std::uint32_t kind, std::uintptr_t token) {
  changing();
  requests_.add(driver_.all.find("unroot", driver_.roots[kind]->name), {{'o', tokens_ + token}});
  move(null_slot, tokens_ + static_cast<Slot>(token));
  readers_[token] = nullptr;
}

void Heap::set_weak_root(std::uint32_t variable, tenure_ref value) {
  changing();
  const Slot slot = weak_roots_ + variable;
  if (value == 0) return move(null_slot, slot);
  requests_.add(driver_.all.find("weak_root"), {{'v', slot_of(value)}, {'x', slot}});
  is_filled_[slot] = true;
}

tenure_ref Heap::get_weak_root(std::uint32_t variable, bool peek) {
  const Slot slot = weak_roots_ + variable;
  if (peek && !walked_.empty()) return walked_[slot];
  return is_filled_[slot] ? fetch(driver_.weak_read, {{'o', slot}}) : 0;
}

bool Heap::store_weak(tenure_ref object, std::uint32_t index, tenure_ref key, tenure_ref value) {
  call_collecting(
      driver_.all.find("store_weak"),
      {{'o', slot_of(object)}, {'i', index}, {'k', slot_of(key)}, {'v', slot_of(value)}});
  return true;
}

tenure_ref Heap::load_weak(tenure_ref object, std::uint32_t index, tenure_part part, bool peek) {
  if (peek) return linked(object, part == TENURE_KEY ? 'k' : 'v', index);
  return fetch(part == TENURE_KEY ? driver_.load_key : driver_.load_weak,
               {{'o', slot_of(object)}, {'i', index}});
}

bool Heap::add_finalizer(tenure_ref object, std::uint64_t token) {
  const Function finalizable = driver_.all.find("finalizable");
  if (finalizable != nullptr && !truth_of(ask(finalizable, {{'o', slot_of(object)}}))) return false;
  finalizers_.push_back(token);
  call_collecting(driver_.all.find("finalize"),
                  {{'o', slot_of(object)}, {'f', finalizers_.size() - 1}});
  return true;
}

}  // namespace tenure::driver
