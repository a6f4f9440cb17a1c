// Slots, handles, and the three kinds of call: a question, a change, and one that may collect.
#include "heap.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tenure::driver {

Heap::Heap(Channel& channel, const Description& description, const tenure_config& config)
    : driver_(description), config_(config), requests_(channel), readers_(config.roots) {
  requests_.on_finalizer = [this](std::uint64_t number) { run_finalizer(number); };
  new_temporary();
  ask_with_usage();
  uncounted_ = {std::exchange(usage_.minor_collections, 0),
                std::exchange(usage_.full_collections, 0)};
}

tenure_ref Heap::handle_for(Slot slot) {
  if (!is_filled_[slot]) return 0;
  handles_.push_back({slot});
  return handles_.size();
}

Heap::Slot Heap::slot_of(tenure_ref ref) {
  if (ref == 0) return null_slot;
  std::vector<tenure_ref> way;
  for (tenure_ref each = ref; handle(each).slot == null_slot; each = handle(each).parent)
    way.push_back(each);
  for (; !way.empty(); way.pop_back()) {
    Handle& next = handle(way.back());
    const Function function = next.letter == 'r'   ? driver_.load
                              : next.letter == 'v' ? driver_.load_weak
                                                   : driver_.load_key;
    is_filled_[next.slot = new_temporary()] = true;
    requests_.add(function, {{'o', handle(next.parent).slot}, {'i', next.index}, {'x', next.slot}});
  }
  return handle(ref).slot;
}

Heap::Slot Heap::new_temporary() {
  if (end_ >= is_filled_.size()) {
    constexpr Slot usual = 32;  // of temporaries in a step
    is_filled_.resize(end_ + end_ / 2 + usual);
    requests_.add(driver_.all.find("slots"), {{'n', is_filled_.size()}});
  }
  return end_++;
}

void Heap::move(Slot from, Slot to) {
  requests_.add(nullptr, {{'v', from}, {'x', to}});
  is_filled_[to] = is_filled_[from];
}

void Heap::drop_temporaries(const Arguments& spared) {
  const auto is_spared = [&](Slot slot) {
    return std::ranges::any_of(spared, [&](Argument argument) {
      return argument.number == slot &&
             (argument.letter == 'o' || argument.letter == 'v' || argument.letter == 'k');
    });
  };
  for (Slot slot = temporaries_; slot < end_; ++slot) {
    if (is_filled_[slot] && !is_spared(slot)) move(null_slot, slot);
  }
}

void Heap::changing() {
  write_payload_back();
  ++epoch_;
  walked_.clear();
}

// The step is over in the driver too, so a crash is laid at the statement that caused it.
void Heap::release() {
  changing();
  drop_temporaries();
  requests_.ask();
  end_ = temporaries_;
  handles_.clear();
}

std::string Heap::ask(Function function, Arguments arguments) {
  arguments.push_back({'q', 1});
  requests_.add(function, arguments);
  return requests_.ask().back();
}

tenure_ref Heap::fetch(Function function, Arguments arguments) {
  const Slot slot = new_temporary();
  arguments.push_back({'x', slot});
  requests_.add(function, arguments);
  is_filled_[slot] = truth_of(requests_.ask().back());
  return handle_for(slot);
}

std::size_t Heap::add_collecting(Function function, Arguments arguments) {
  changing();
  drop_temporaries(arguments);
  arguments.push_back({'c', 1});
  return requests_.add(function, arguments);
}

std::vector<std::string> Heap::ask_with_usage() {
  if (driver_.usage == nullptr) return requests_.ask();
  requests_.add(driver_.usage, {{'q', 1}});
  std::vector<std::string> results = requests_.ask();
  read_usage(results.back());
  return results;
}

void Heap::call_collecting(Function function, Arguments arguments) {
  add_collecting(function, std::move(arguments));
  ask_with_usage();
}

void Heap::read_usage(std::string_view result) {
  const std::vector<std::string>& fields = driver_.usage->words;
  const std::vector<std::string_view> words = split(result, ' ');
  const auto require = [&](bool holds) {
    if (!holds) garbled(fmt::format("the fields of `{}`", driver_.usage->text), result);
  };
  require(words.size() == fields.size());
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const std::string_view field = fields[i];
    if (field == "phase") {
      const Function phases = driver_.all.find("phases");
      require(phases != nullptr && std::ranges::count(phases->words, words[i]) != 0);
      usage_.phase = static_cast<std::uint32_t>(std::ranges::find(phases->words, words[i]) -
                                                phases->words.begin());
      continue;
    }
    const std::optional<std::uint64_t> number = number_in(words[i]);
    require(number && *number >= (field == "minor"  ? uncounted_[0]
                                  : field == "full" ? uncounted_[1]
                                                    : 0));
    if (field == "minor") usage_.minor_collections = *number - uncounted_[0];
    if (field == "full") usage_.full_collections = *number - uncounted_[1];
    if (field == "footprint") usage_.footprint_bytes = *number;
    if (field == "objects") usage_.objects = *number;
    if (field == "size") usage_.paced_size = *number;
    if (field == "percent") usage_.pace_percent = static_cast<std::uint32_t>(*number);
    if (field == "extra") usage_.pace_extra = *number;
  }
}

// The interrupted call keeps its temporaries and its handles.
void Heap::run_finalizer(std::uint64_t number) {
  if (number >= finalizers_.size())
    garbled("a number that a finalizer has", std::to_string(number));
  const Slot outer = std::exchange(temporaries_, end_);
  const std::size_t handles = handles_.size();
  changing();
  // Whether that is null, the driver says.
  const bool resurrects = (driver_.subject.traits & TENURE_NO_RESURRECTION) == 0;
  const tenure_ref object = resurrects ? fetch(nullptr, {{'v', finalized_slot}}) : 0;
  move(null_slot, finalized_slot);
  config_.finalize(config_.host, finalizers_[number], object);
  changing();
  drop_temporaries();
  requests_.ask();
  handles_.resize(handles);
  end_ = std::exchange(temporaries_, outer);
}

}  // namespace tenure::driver
