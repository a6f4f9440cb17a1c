// Passes that lower numbers, and take settings back to their defaults.
#include <algorithm>
#include <bit>
#include <utility>

#include "tenure/properties/shrinker/passes.hpp"

namespace tenure {
namespace {

// One number of a scenario.
struct Number {
  std::uint64_t value;
  std::function<void(Scenario&, std::uint64_t)> set;
  Bytes unit;           // how many bytes 1 stands for, or 0 if it is a count
  std::uint64_t grain;  // what it is a multiple of
};
using Numbers = std::vector<Number>;

template <class Access>
void add_number(Numbers& numbers, const Draft& draft, Bytes unit, std::uint64_t grain,
                Access access) {
  const auto set = [access](Scenario& s, std::uint64_t value) {
    access(s) = static_cast<std::remove_reference_t<decltype(access(s))>>(value);
  };
  if (access(draft.scenario) != 0) numbers.push_back({access(draft.scenario), set, unit, grain});
}

Numbers numbers_in(const Draft& draft, Stretch stretch) {
  Numbers all;
  const Bytes slot = draft.layout.reference;
  for (std::size_t i = stretch.first; i < stretch.end; ++i) {
    if (is_expectation(draft.statements[i].op)) continue;
    const auto add = [&](Bytes unit, auto... member) {
      add_number(
          all, draft, unit, 1, [=](auto& s) -> auto& { return (s.statements[i].*....*member); });
    };
    add(draft.statements[i].op == Op::copy ? slot : 0, &Statement::amount);
    add(0, &Statement::stride);
    add(slot, &Statement::target_index);
    add(slot, &Statement::source_index);
    add(slot, &Statement::shape, &Shape::refs);
    add(1, &Statement::shape, &Shape::bytes);
  }
  return all;
}

Numbers numbers_of_settings(const Draft& draft) {
  const Settings& settings = draft.scenario.settings;
  Numbers all;
  for (const auto size : {&Capacities::eden, &Capacities::survivor, &Capacities::old}) {
    if (settings.heap)
      add_number(
          all, draft, 1, draft.word, [=](auto& s) -> auto& { return *s.settings.heap.*size; });
  }
  if (draft.any_capacities) {
    add_number(
        all, draft, 1, draft.word, [](auto& s) -> auto& { return s.settings.resident; });
    for (std::size_t i = 0; i < settings.history.size(); ++i)
      add_number(
          all, draft, 1, 1, [=](auto& s) -> auto& { return s.settings.history[i]; });
  }
  add_number(
      all, draft, 1, 1, [](auto& s) -> auto& { return s.settings.tuning.pretenure_bytes; });
  add_number(
      all, draft, 0, 1, [](auto& s) -> auto& { return s.settings.tuning.max_threshold; });
  return all;
}

// Lowers numbers that are equal: to 0 or 1, and then by bisection. Each bit that is set gives the
// highest value without it. A limit in a collector is mostly a power of two, which has one bit.
void bisect(const Numbers& equals, Edits& edits) {
  const std::uint64_t grain = equals.front().grain;
  const std::uint64_t now = equals.front().value / grain;
  const auto to = [&](std::uint64_t value) {
    edits.emplace_back([=](Scenario& s) {
      for (const Number& each : equals) each.set(s, value * grain);
    });
  };
  for (const std::uint64_t low : {std::uint64_t{0}, std::uint64_t{1}, now / 32}) to(low);
  for (std::uint64_t bit = std::bit_floor(now); bit != 0; bit /= 2) {
    if ((now & bit) != 0) to((now ^ bit) | (bit - 1));
  }
}

// Every size at once, so that they keep their proportions.
void scale_down(Scenario& scenario, Bytes divisor, const Layout& layout, Bytes word) {
  const auto scaled = [&](Bytes bytes) { return round_up(bytes / divisor, word); };
  Settings& settings = scenario.settings;
  const Capacities sizes = capacities(settings);
  settings.heap = {scaled(sizes.eden), scaled(sizes.survivor), scaled(sizes.old)};
  settings.sizing = {};
  settings.resident = scaled(settings.resident);
  settings.tuning.pretenure_bytes = scaled(settings.tuning.pretenure_bytes);
  for (Bytes& sample : settings.history) sample = scaled(sample);
  for (Statement& each : scenario.statements) {
    if (each.shape.bytes != 0 && divisor > 1)
      resize_object(each.shape, scaled(layout.size_of(each.shape)), layout);
  }
}

}  // namespace

// One loop may count what another makes, or the slots of an array, so equal numbers go down
// together first.
Edits lower_numbers(const Draft& draft, Stretch statement) {
  Edits edits;
  Numbers others = numbers_in(draft, draft.near(statement.first));
  Numbers own = numbers_in(draft, statement);
  if (statement.first == 0) std::ranges::copy(numbers_of_settings(draft), std::back_inserter(own));
  for (const Number& each : own) {
    Numbers equals;
    std::ranges::copy_if(others, std::back_inserter(equals),
                         [&](const Number& other) { return other.value == each.value; });
    if (equals.size() > 1 && each.value > 2) bisect(equals, edits);
    bisect({each}, edits);
  }
  return edits;
}

// Both sides of a comparison must go down by the same number of bytes.
Edits lower_together(const Draft& draft, Stretch statement) {
  Edits edits;
  const auto lower = [&](const Numbers& group) {
    Bytes most = ~Bytes{0};
    for (const Number& each : group) most = std::min(most, each.value * each.unit);
    for (Bytes less = std::bit_floor(most); less >= draft.word; less /= 4) {
      edits.emplace_back([=](Scenario& s) {
        for (const Number& each : group) each.set(s, each.value - less / each.unit);
      });
    }
  };
  Numbers own = numbers_in(draft, statement);
  Numbers others = numbers_of_settings(draft);
  if (statement.first == 0) std::ranges::copy(others, std::back_inserter(own));
  Numbers all = others;
  std::ranges::copy(numbers_in(draft, draft.near(statement.first)), std::back_inserter(all));
  std::ranges::copy(numbers_in(draft, {draft.near(statement.first).first, statement.end}),
                    std::back_inserter(others));
  for (const Number& each : own) {
    Numbers as_large = all;
    std::erase_if(as_large, [&](const Number& other) {
      return other.value * other.unit < each.value * each.unit;
    });
    if (!as_large.empty()) lower(as_large);
    for (const Number& other : others) lower({each, other});
  }
  return edits;
}

Edits simplify_settings(const Draft& draft, Stretch /*whole*/) {
  Edits edits;
  const auto add = [&](auto change) {
    edits.emplace_back([=](Scenario& s) { change(s.settings); });
  };
  add([](Settings& s) { s.tuning = default_tuning(s.policy); });
  auto ranked = tuning_rows;
  std::ranges::sort(ranked, {}, &TuningRow::rank);
  for (const TuningRow& row : ranked)
    add([field = row.field](Settings& s) {
      field.set(s.tuning, field.get(default_tuning(s.policy)));
    });
  add([](Settings& s) { s.history.clear(); });
  add([](Settings& s) { s.resident = 0; });
  if (draft.scenario.settings.heap)
    add([](Settings& s) { s.heap->old -= std::exchange(s.resident, 0); });
  for (std::ptrdiff_t i = 0; i < std::ssize(draft.scenario.settings.history); ++i)
    add([i](Settings& s) { s.history.erase(s.history.begin() + i); });
  if (draft.any_policy) {
    add([](Settings& s) { switch_policy(s, default_policy()); });
    for (const Policy& preset : presets()) add([=](Settings& s) { switch_policy(s, preset); });
  }
  for (const Bytes divisor : {4096, 256, 16, 2, 1}) {
    if (draft.any_capacities)
      edits.emplace_back(
          [divisor, &draft](Scenario& s) { scale_down(s, divisor, draft.layout, draft.word); });
  }
  return edits;
}

Edits use_default_heap(const Draft& /*draft*/, Stretch /*whole*/) {
  return {[](Scenario& s) {
    s.settings.heap.reset();
    s.settings.sizing = {};
  }};
}

}  // namespace tenure
