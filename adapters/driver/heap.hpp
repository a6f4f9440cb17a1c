// One case's heap, in a driver.
//
// A reference is a way to an object: a slot of the driver's table, or a link from another such
// object. So it keeps nothing alive until a call needs it in a slot. All that is said of an object
// comes from a look at it, and is forgotten at the next call that may change the heap.
#pragma once

#include "picture.hpp"
#include "requests.hpp"

namespace tenure::driver {

class Heap {
 public:
  Heap(Channel& channel, const Description& description, const tenure_config& config);
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;

  // heap_calls.cpp: each is the function of subject.h that has its name.
  tenure_ref allocate(tenure_shape shape);
  tenure_ref allocate_as(const tenure_request* request);
  void allocate_garbage(tenure_shape shape, std::uint32_t count);
  tenure_ref get_root(std::uint32_t variable);
  void set_root(std::uint32_t variable, tenure_ref value);
  tenure_ref load(tenure_ref object, std::uint32_t index);
  void store(tenure_ref object, std::uint32_t index, tenure_ref value);
  bool store_by(std::uint32_t way, tenure_ref object, std::uint32_t index, tenure_ref value);
  void copy(tenure_ref source, std::uint32_t source_index, tenure_ref target,
            std::uint32_t target_index, std::uint32_t count);
  bool resize(tenure_ref object, tenure_shape shape);
  std::uint32_t identity_hash(tenure_ref object);
  void collect(tenure_collection kind);
  void step(std::uint32_t work);
  void collect_after(std::uint32_t allocations);
  void set_knob(std::uint32_t knob, std::uint32_t value);
  void act(std::uint32_t action, tenure_ref object);
  const char* verify();
  void run_on(std::uint32_t thread, void (*work)(void*), void* argument);
  std::uintptr_t add_root(std::uint32_t kind, tenure_ref object);
  tenure_ref read_root(std::uint32_t kind, std::uintptr_t token);
  void remove_root(std::uint32_t kind, std::uintptr_t token);
  void set_weak_root(std::uint32_t variable, tenure_ref value);
  tenure_ref get_weak_root(std::uint32_t variable, bool peek);
  bool store_weak(tenure_ref object, std::uint32_t index, tenure_ref key, tenure_ref value);
  tenure_ref load_weak(tenure_ref object, std::uint32_t index, tenure_part part, bool peek);
  bool add_finalizer(tenure_ref object, std::uint64_t token);
  void usage(tenure_usage* out) { *out = usage_; }

  // heap_looks.cpp: the same.
  void begin_walk();
  void measure(tenure_ref object, tenure_shape* out);
  void load_all(tenure_ref object, std::uint32_t count, tenure_ref* out);
  void* payload(tenure_ref object);

  // heap.cpp: the same.
  void release();

 private:
  using Slot = std::uint32_t;
  static constexpr Slot null_slot = 0;
  static constexpr Slot finalized_slot = 1;

  struct Handle {
    Slot slot = null_slot;  // until it needs one
    tenure_ref parent = 0;
    char letter = 0;  // and the index, of the link from there
    std::uint32_t index = 0;
    std::uint64_t seen_in = 0;  // the epoch for which the next two hold
    Picture::Object seen{};
    tenure_ref first_seen = 0;  // the object that its links call 0
  };

  // heap.cpp
  tenure_ref handle_for(Slot slot);
  Handle& handle(tenure_ref ref) { return handles_.at(ref - 1); }
  Slot slot_of(tenure_ref ref);
  Slot new_temporary();
  void move(Slot from, Slot to);
  void drop_temporaries(const Arguments& spared = {});
  void changing();
  std::string ask(Function function, Arguments arguments);
  tenure_ref fetch(Function function, Arguments arguments);
  std::size_t add_collecting(Function function, Arguments arguments);
  std::vector<std::string> ask_with_usage();
  void call_collecting(Function function, Arguments arguments);
  void read_usage(std::string_view result);
  void run_finalizer(std::uint64_t number);

  // heap_calls.cpp
  Arguments size_of(tenure_shape shape);
  tenure_ref make(Function function, Arguments arguments);

  // heap_looks.cpp
  std::size_t add_look(Slot first, Slot end, bool deep);
  std::vector<std::string> ask_aside();
  tenure_ref adopt(Picture& picture);
  void describe(tenure_ref object, std::string_view result);
  const Handle& seen(tenure_ref object);
  tenure_ref linked(tenure_ref object, char letter, std::uint32_t index);
  tenure_ref follow(tenure_ref object, const Picture::Link& link);
  void write_payload_back();

  const Description& driver_;
  const tenure_config& config_;
  Requests requests_;

  // The table has weak references, tokens, variables and then temporaries.
  Slot weak_roots_ = finalized_slot + 1;
  Slot tokens_ = weak_roots_ + config_.roots;
  Slot variables_ = tokens_ + config_.roots;
  Slot temporaries_ = variables_ + config_.roots;  // in a finalizer, the first of its own
  Slot end_ = temporaries_;                        // of those in use
  std::vector<bool> is_filled_;                    // for each slot
  std::vector<Function> readers_;                  // for each token's slot; null if it is free

  std::deque<Handle> handles_;
  std::uint64_t epoch_ = 1;
  // In a walk: what the look saw in each slot, or read through it. Otherwise it is empty.
  std::vector<tenure_ref> walked_;

  // The payload that was last lent. It has room for any that was asked for, so the checker stays
  // within it even if the runtime's object is too short.
  std::vector<std::uint8_t> payload_;
  tenure_ref lent_ = 0;

  std::vector<std::uint64_t> finalizers_;  // the checker's token for each number
  tenure_usage usage_{};
  std::array<std::uint64_t, 2> uncounted_{};  // minor and full collections, that looks started
};

}  // namespace tenure::driver
