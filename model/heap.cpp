#include "tenure/model/heap.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>
#include <utility>

namespace tenure {

Config::Config(const Settings& settings)
    : collector(settings.policy.collector),
      jdk(settings.policy.jdk),
      rules(settings.policy.rules),
      tuning(settings.tuning),
      capacities(tenure::capacities(settings)),
      resident(settings.resident) {}

std::uint32_t Config::first_threshold() const {
  const bool adapts = collector == Collector::parallel && tuning.adaptive && !tuning.never_tenure;
  return adapts ? std::min(tuning.initial_threshold, tuning.max_threshold) : tuning.max_threshold;
}

// Single precision, in this order of operations: any other rounds differently from the JVM.
float running_average(float past, float latest, std::uint64_t nth, const Tuning& tuning) {
  const auto weight =
      static_cast<float>(std::max<std::uint64_t>(tuning.average_weight_percent, 100 / nth));
  return (100 - weight) * past / 100 + weight * latest / 100;
}

void Promotions::sample(Bytes promoted, const Tuning& tuning, float extra) {
  ++samples;
  total += promoted;
  const auto latest = static_cast<float>(promoted) + extra;
  average = running_average(average, latest, samples, tuning);
  if (latest != 0) {
    deviation = running_average(deviation, std::abs(latest - average), samples, tuning);
  }
  pad(tuning);
}

// Dropping the mean's fraction keeps `>` exact, since free space is a whole number.
Bytes Promotions::expected(Guarantee guarantee) const {
  switch (guarantee) {
    case Guarantee::mean:
      return total / std::max<Bytes>(samples, 1);
    case Guarantee::padded:
      return static_cast<Bytes>(std::min(padded, 0x1p63F));
  }
  return 0;
}

void Promotions::pad(const Tuning& tuning) {
  padded = average + static_cast<float>(tuning.promoted_padding) * deviation;
}

Heap::Heap(const Settings& settings) : threshold(Config(settings).first_threshold()) {
  for (std::vector<Cell>& space : cells.values) space.reserve(32);
  used[Space::old] = settings.resident;
  for (const Bytes promoted : settings.history) promotions.sample(promoted, settings.tuning);
  if (settings.tuning.use_tlab) start_tlab(Config(settings), *this, settings.startup);
}

Marks Heap::occupants(std::size_t slots) const {
  Marks marks(slots);
  for (const Space space : all_spaces) {
    for (const Cell& cell : cells[space]) marks[cell.id] = 1;
  }
  return marks;
}

void Heap::check(const Config& config, const Graph& graph) const {
  const auto require = [](bool holds, const char* invariant) {
    if (!holds)
      throw std::logic_error(std::string("the model's heap broke its rule: ") + invariant);
  };
  Marks present(graph.slots());
  for (const Space space : all_spaces) {
    Bytes bytes = space == Space::old ? config.resident : 0;
    for (const Cell& cell : cells[space]) {
      bytes += cell.size;
      if (cell.id == null_object) {
        require(space == Space::old
                    ? config.rules.dead_wood == DeadWood::on
                    : space == Space::eden || config.collector == Collector::parallel,
                "a filler lies only where the policy leaves dead wood or has buffers");
        continue;
      }
      require(cell.id < graph.limit() && cell.size == graph[cell.id].size,
              "a cell has its object's size");
      require(std::exchange(present[cell.id], 1) == 0, "an object is in one place");
      require(cell.age <= std::min(max_age, config.tuning.max_threshold),
              "no age passes 15 or MaxTenuringThreshold");
    }
    require(used[space] == bytes, "a space's used bytes are those of its cells");
    require(bytes <= config.capacity(space), "a space holds no more than its capacity");
  }

  const auto is_present = [&](ObjectId id) {
    require(id == null_object || present[id] != 0, "what is referred to is in the heap");
  };
  std::ranges::for_each(graph.roots(), is_present);
  for (const Space space : all_spaces) {
    for (const Cell& cell : cells[space]) graph[cell.id].for_each_target(is_present);
  }
  require(threshold <= config.tuning.max_threshold, "the threshold is within its maximum");
  require(!tight || (config.rules.flow != Flow::simple && used[Space::eden] != 0),
          "a tight heap has objects in Eden, under a policy that knows tightness");
}

}  // namespace tenure
