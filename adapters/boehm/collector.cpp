// Driving the collector, and its finalizers. Until a mode is set, each collection stops the world.
#include "adapter.hpp"

namespace tenure::boehm {
namespace {

enum Knob : std::uint32_t {
  mode,
  rate,
  prior_attempts,
  full_frequency,
  free_space_divisor,
  force_unmap,
  finalizer_order,
  collector
};
enum Action : std::uint32_t { prepare_fork, collect_and_unmap, expand };

constexpr const char* modes[] = {"generational", "incremental", nullptr};
constexpr const char* orders[] = {"topological", "ignore_self", "none", nullptr};
constexpr const char* states[] = {"enabled", "disabled", nullptr};

// A time limit of 0 ends each pause after the least work, whatever the clock says.
void set_mode(std::uint32_t value) {
  GC_set_time_limit(value == 0 ? GC_TIME_UNLIMITED : 0);
  GC_enable_incremental();
}

// Boehm counts the calls.
void set_disabled(bool is_disabled) {
  if (is_disabled != (GC_is_disabled() != 0)) is_disabled ? GC_disable() : GC_enable();
}

std::uint64_t polls_left = 0;

}  // namespace

constexpr tenure_knob knobs[] = {{"mode", modes, 0, 0, false},
                                 {"rate", nullptr, 1, 100, false},
                                 {"prior_attempts", nullptr, 0, 100, false},
                                 {"full_frequency", nullptr, 0, 100, false},
                                 {"free_space_divisor", nullptr, 1, 100, false},
                                 {"force_unmap", nullptr, 0, 1, false},
                                 {"finalizer_order", orders, 0, 0, false},
                                 {"collector", states, 0, 0, false},
                                 {}};

void set_knob(void* context, std::uint32_t knob, std::uint32_t value) {
  Heap& heap = heap_of(context);
  const auto number = static_cast<int>(value);
  switch (static_cast<Knob>(knob)) {
    case mode:
      return on_clean_stack([&] { set_mode(value); });
    case rate:
      return GC_set_rate(number);
    case prior_attempts:
      return GC_set_max_prior_attempts(number);
    case full_frequency:
      return GC_set_full_freq(number);
    case free_space_divisor:
      return GC_set_free_space_divisor(value);
    case force_unmap:
      return GC_set_force_unmap_on_gcollect(number);
    case finalizer_order:
      heap.finalizer_order = value;
      return;
    case collector:
      return set_disabled(value != 0);
  }
}

constexpr tenure_action actions[] = {
    {"prepare_fork", 0}, {"collect_and_unmap", 0}, {"expand", 0}, {}};

void act(void* /*heap*/, std::uint32_t action, tenure_ref /*object*/) {
  on_clean_stack([&] {
    switch (static_cast<Action>(action)) {
      case prepare_fork:
        GC_atfork_prepare();
        return GC_atfork_parent();
      case collect_and_unmap:
        return GC_gcollect_and_unmap();
      case expand:
        GC_expand_hp(1);
        return;
    }
  });
}

// With no mode set, a step is a collection that is abandoned once it has done that much.
void step(void* /*heap*/, std::uint32_t work) {
  on_clean_stack([&] {
    polls_left = std::uint64_t{work} + 1;
    if (GC_is_incremental_mode() == 0) {
      GC_try_to_collect([] { return polls_left-- == 0 ? 1 : 0; });
    } else {
      while (GC_collect_a_little() != 0 && GC_is_disabled() == 0 && --polls_left != 0) continue;
    }
  });
}

// Boehm would ignore the request while it is disabled.
void collect(void* /*heap*/, tenure_collection /*kind*/) {
  const bool is_disabled = GC_is_disabled() != 0;
  set_disabled(false);
  on_clean_stack([] { GC_gcollect(); });
  if (is_disabled) set_disabled(true);
}

bool add_finalizer(void* context, tenure_ref object, std::uint64_t token) {
  Heap& heap = heap_of(context);
  constexpr std::array registrars{GC_register_finalizer, GC_register_finalizer_ignore_self,
                                  GC_register_finalizer_no_order};
  const GC_finalization_proc finalize = [](void* dead, void* hidden_token) {
    const tenure_config& config = open_one->config;
    config.finalize(config.host, ~reinterpret_cast<std::uintptr_t>(hidden_token),
                    reinterpret_cast<tenure_ref>(dead));
  };
  // For want of memory, Boehm leaves this as it is.
  GC_finalization_proc earlier = finalize;
  on_clean_stack([&] {
    registrars.at(heap.finalizer_order)(as_pointer(object), finalize, as_pointer(~token), &earlier,
                                        nullptr);
  });
  return earlier == nullptr;
}

void run_finalizers(void* /*heap*/) {
  on_clean_stack([] { GC_invoke_finalizers(); });
}

}  // namespace tenure::boehm
