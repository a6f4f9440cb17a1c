#include "tenure/properties/checker/follow/orders.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace tenure::following {
namespace {

Bytes bytes_of(std::span<const Cell> cells) {
  Bytes bytes = 0;
  for (const Cell& cell : cells) bytes += cell.size;
  return bytes;
}

}  // namespace

// Every buffer but the last two is about half full or more.
Bytes most_taken(const Config& config, Space space, std::span<const Cell> cells) {
  const Bytes buffer = collector_of(config).buffer[space];
  Bytes small = 0;
  for (const Cell& cell : cells) small += cell.size <= buffer / 2 ? cell.size : 0;
  return bytes_of(cells) + (small == 0 ? 0 : small + 2 * buffer);
}

// Moves the cells that were seen in these spaces to the front, by address. Returns the others.
std::span<Cell> Order::put_first(std::span<Cell> cells, std::span<const Space> spaces) const {
  const std::vector<Cell> unordered(cells.begin(), cells.end());
  By<ObjectId, const Cell*> waiting(graph.slots());
  for (const Cell& cell : unordered) waiting[cell.id] = &cell;
  std::size_t taken = 0;
  const auto take = [&](ObjectId id) {
    if (waiting[id] != nullptr) cells[taken++] = *std::exchange(waiting[id], nullptr);
  };
  for (const Space space : spaces) {
    for (const Placement& object : seen.objects) {
      if (object.space == space) take(object.id);
    }
  }
  const std::span<Cell> others = cells.subspan(taken);
  for (const Cell& cell : unordered) take(cell.id);
  return others;
}

// A space with buffers closes when it fails an object, and then turns away others that would fit.
// The likeliest to have closed it is the largest, or the largest that asks for a new buffer.
void Order::close_first(std::span<Cell> refused, Space space, bool by_a_small_one) const {
  const Bytes small = collector_of(config).buffer[space] / 2;
  if (small == 0 || refused.empty()) return;
  const auto first = std::ranges::max_element(refused, {}, [&](const Cell& cell) {
    const bool is_offered = space == Space::old || cell.age < heap.threshold;
    return is_offered && (!by_a_small_one || cell.size <= small) ? cell.size : 0;
  });
  std::rotate(refused.begin(), first, first + 1);
}

void Order::shown_to_space(std::vector<Cell>& survivors, Space copies) const {
  if (survivors.size() > 1) close_first(put_first(survivors, std::array{copies}), Space::to, true);
}

void Order::shown_old(std::vector<Cell>& rest) const {
  if (rest.size() < 2) return;
  const std::span<Cell> stranded = put_first(rest, std::array{Space::old});
  if (collector_of(config).buffer[Space::old] != 0 && stranded.size() > 1) {
    close_first(stranded, Space::old, choices.pick(2) == 1);
  }
}

// Stranded objects did not move, so a run of them is still in the order of their addresses.
std::size_t Order::last_unmoved_run(std::span<const Cell> cells, bool only_from) const {
  By<ObjectId, std::size_t> place(graph.slots());
  std::size_t next = 0;
  for (const Space space : {Space::eden, Space::from}) {
    if (only_from && space != Space::from) continue;
    for (const Cell& cell : heap.cells[space]) place[cell.id] = ++next;
  }
  std::size_t begin = cells.size();
  while (begin > 0 && place[cells[begin - 1].id] != 0 && place[cells[begin - 1].id] <= next) {
    next = place[cells[--begin].id];
  }
  return begin;
}

// Where the copies can begin. They fit to-space, and with `slack` more they leave no room for any
// survivor before them. An age that has risen shows a copy.
std::vector<std::size_t> Order::cuts(std::span<const Cell> live, Bytes slack) const {
  By<ObjectId, std::uint32_t> age(graph.slots());
  for (const Placement& object : seen.objects) age[object.id] = object.age;
  const bool swaps = config.rules.failed_promotion == FailedPromotion::swap;
  const std::size_t tail = swaps ? last_unmoved_run(live, true) : live.size();
  const Bytes stranded =
      tail != live.size() && choices.pick(2) == 1 ? bytes_of(live.subspan(tail)) : 0;

  const Bytes room = config.capacities.survivor;
  std::vector<std::size_t> found;
  Bytes bytes = bytes_of(live);
  Bytes smallest = room + 1;
  for (std::size_t cut = 0; bytes + slack + smallest > room; ++cut) {
    if (cut == live.size()) return found.push_back(cut), found;
    const Cell& first = live[cut];
    const bool may_be_reset = age[first.id] == 0 && config.rules.full_ages == FullAges::reset;
    const bool has_risen = age[first.id] > first.age;
    if (bytes <= room + stranded && (has_risen || may_be_reset || first.age == max_age))
      found.push_back(cut);
    if (has_risen && !found.empty()) break;
    bytes -= first.size;
    smallest = std::min(smallest, first.size);
  }
  return found;
}

// Puts each dead survivor last, or in one of the other places from the start. They often come in
// chains, so the likeliest place is that of the one before.
void Order::scatter(std::vector<Cell>& order, std::span<const Cell> dead,
                    std::size_t places) const {
  std::size_t place = 0;
  for (const Cell& cell : dead) {
    const std::size_t options = std::min(places, order.size() + 1);
    place = (place + choices.pick(options)) % options;
    order.insert(place == 0 ? order.end() : order.begin() + static_cast<std::ptrdiff_t>(place - 1),
                 cell);
  }
}

void Order::hidden_to_space(std::vector<Cell>& survivors) const {
  const Bytes room = config.capacities.survivor;
  const bool is_buffered = collector_of(config).buffer[Space::to] != 0;
  const std::span<Cell> copyable(
      survivors.begin(),
      std::stable_partition(survivors.begin(), survivors.end(), [&](const Cell& cell) {
        return cell.age < heap.threshold && cell.size <= room;
      }));
  const std::span<Cell> dead = put_first(copyable, sliding_order);
  const std::span<Cell> live = copyable.first(copyable.size() - dead.size());
  const Bytes most = most_taken(config, Space::to, copyable);
  // A collector that goes by regions minds where the objects lie that it leaves young.
  const bool is_emptied = std::ranges::all_of(seen.objects, [&](const Placement& object) {
    return object.space == Space::old || object.id == step.fresh;
  });
  if (most <= room && (!is_buffered || is_emptied)) return;

  const std::vector<std::size_t> starts = cuts(live, most - bytes_of(live));
  const std::size_t cut = starts.empty() ? 0 : starts[choices.pick(starts.size())];
  std::vector<Cell> order(live.begin() + static_cast<std::ptrdiff_t>(cut), live.end());
  scatter(order, dead, is_buffered ? std::numeric_limits<std::size_t>::max() : 2);
  close_first(live.first(cut), Space::to, true);
  std::ranges::copy(live.first(cut), std::back_inserter(order));
  std::ranges::copy(order, copyable.begin());
}

void Order::hidden_old(std::vector<Cell>& rest) const {
  const std::span<Cell> dead = put_first(rest, sliding_order);
  std::vector<Cell> order(rest.begin(), rest.end() - std::ssize(dead));
  if (collector_of(config).buffer[Space::old] != 0 &&
      most_taken(config, Space::old, rest) > free_bytes(config, heap, Space::old)) {
    // Old may have closed at any point in the last run.
    const std::size_t run = last_unmoved_run(order, false);
    if (const std::size_t closed = choices.pick(order.size() - run + 1); closed != 0) {
      close_first(std::span(order).subspan(run + closed - 1), Space::old, choices.pick(2) == 1);
    }
  }
  scatter(order, dead, std::numeric_limits<std::size_t>::max());
  rest = std::move(order);
}

}  // namespace tenure::following
