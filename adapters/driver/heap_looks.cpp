// What the checker reads. A walk costs one look at the whole heap, and any other read a look at one
// object.
#include <algorithm>
#include <cstring>

#include "heap.hpp"

namespace tenure::driver {

std::size_t Heap::add_look(Slot first, Slot end, bool deep) {
  return requests_.add(driver_.look, {{'i', first}, {'j', end}, {'n', deep ? 1U : 0U}, {'q', 1}});
}

// Gives each object a handle, in order, and returns the first.
tenure_ref Heap::adopt(Picture& picture) {
  const tenure_ref first = handles_.size() + 1;
  for (Picture::Object& object : picture.objects) {
    handles_.push_back({.seen_in = object.is_described ? epoch_ : 0,
                        .seen = std::move(object),
                        .first_seen = first});
  }
  return first;
}

// A collection that a look starts would call for another look, and so on without end. Only pacing
// needs to know of it.
std::vector<std::string> Heap::ask_aside() {
  const tenure_usage before = usage_;
  std::vector<std::string> results = ask_with_usage();
  if ((driver_.subject.traits & TENURE_PACED) != 0) {
    usage_ = before;
    return results;
  }
  uncounted_[0] +=
      std::exchange(usage_.minor_collections, before.minor_collections) - before.minor_collections;
  uncounted_[1] +=
      std::exchange(usage_.full_collections, before.full_collections) - before.full_collections;
  return results;
}

void Heap::begin_walk() {
  changing();
  std::vector<std::pair<Slot, Slot>> read;  // a weak reference or a token, and its object
  for (Slot slot = weak_roots_; slot < variables_; ++slot) {
    const Function reader = slot >= tokens_    ? readers_[slot - tokens_]
                            : is_filled_[slot] ? driver_.weak_read
                                               : nullptr;
    if (reader == nullptr) continue;
    const Slot temporary = read.emplace_back(slot, new_temporary()).second;
    requests_.add(reader, {{'o', slot}, {'x', temporary}});
  }
  const std::size_t looked = add_look(variables_, end_, true);
  const std::string result = std::move(ask_aside()[looked]);

  Picture picture(result);
  if (!std::ranges::all_of(picture.objects, &Picture::Object::is_described))
    garbled("a look that describes each object that it mentions", result);
  const tenure_ref first = adopt(picture);
  walked_.assign(end_, 0);
  for (const auto& [slot, object] : picture.slots) {
    if (slot < variables_ || slot >= end_) garbled("a look at the slots that were asked", result);
    walked_[slot] = first + object;
    handle(first + object).slot = slot;
  }
  for (const auto& [slot, temporary] : read) {
    walked_[slot] = walked_[temporary];
    is_filled_[temporary] = walked_[temporary] != 0;
  }
}

// The result is that of a look at its slot alone.
void Heap::describe(tenure_ref object, std::string_view result) {
  Picture picture(result);
  // An object that has gone from its slot is described as nothing at all.
  const bool is_there = !picture.slots.empty();
  if (is_there && !picture.objects[picture.slots[0].second].is_described)
    garbled("a look that describes the object in its slot", result);
  Handle& it = handle(object);
  it.seen = is_there ? picture.objects[picture.slots[0].second] : Picture::Object{};
  it.seen_in = epoch_;
  it.first_seen = adopt(picture);
}

const Heap::Handle& Heap::seen(tenure_ref object) {
  write_payload_back();
  if (handle(object).seen_in != epoch_) {
    const Slot slot = slot_of(object);
    add_look(slot, slot + 1, false);
    describe(object, requests_.ask().back());
  }
  return handle(object);
}

tenure_ref Heap::linked(tenure_ref object, char letter, std::uint32_t index) {
  const Picture::Link* const link = seen(object).seen.find(letter, index);
  return link != nullptr ? follow(object, *link) : 0;
}

// The first link that leads to an object is the way to it from then on.
tenure_ref Heap::follow(tenure_ref object, const Picture::Link& link) {
  const tenure_ref target = handle(object).first_seen + link.object;
  if (Handle& it = handle(target); it.parent == 0) {
    it.parent = object;
    it.letter = link.letter;
    it.index = link.index;
  }
  return target;
}

void Heap::measure(tenure_ref object, tenure_shape* out) {
  const Picture::Object& it = seen(object).seen;
  out->refs = it.refs;
  out->bytes = it.bytes;
}

void Heap::load_all(tenure_ref object, std::uint32_t count, tenure_ref* out) {
  std::fill_n(out, count, 0);
  for (const Picture::Link& link : seen(object).seen.links) {
    if (link.letter == 'r' && link.index < count) out[link.index] = follow(object, link);
  }
}

void* Heap::payload(tenure_ref object) {
  const Picture::Object& it = seen(object).seen;
  payload_.resize(std::max<std::size_t>(payload_.size(), it.bytes));
  std::uint8_t* next = payload_.data();
  for (const auto [count, byte] : it.runs) next = std::fill_n(next, count, byte);
  lent_ = object;
  return payload_.data();
}

// The checker writes one byte all over a payload, or nothing.
void Heap::write_payload_back() {
  if (lent_ == 0) return;
  const tenure_ref object = std::exchange(lent_, 0);
  const std::uint8_t* next = payload_.data();
  const bool is_written = std::ranges::any_of(handle(object).seen.runs, [&](Picture::Run run) {
    return run.count != 0 && *std::exchange(next, next + run.count) != run.byte;
  });
  if (!is_written) return;
  requests_.add(driver_.fill, {{'o', slot_of(object)}, {'n', payload_[0]}});
  handle(object).seen_in = 0;
}

}  // namespace tenure::driver
