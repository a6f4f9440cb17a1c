// Reads a minor collection's visiting order off the heap that was seen after it.
//
// If any order gave what was seen, then so does the one that offers each space its takers first, by
// address: a space that has turned an object away turns it away for good.
//
// When a full collection has followed, the order is *hidden*. Sliding keeps objects in order,
// though, so the live survivors still lie in runs:
//
//   promoted | stranded | copied | stranded in from-space (only if the survivor spaces swapped)
//
// What is left to choose is where the copies begin, and when each *dead* survivor was visited: one
// that only a dead old object held, and that the full collection has freed.
#pragma once

#include <span>
#include <vector>

#include "tenure/properties/checker/follow/choices.hpp"
#include "tenure/properties/checker/follow/step.hpp"

namespace tenure::following {

// The most that these survivors can take of a space, with the waste of its buffers.
Bytes most_taken(const Config& config, Space space, std::span<const Cell> cells);

// Of a minor collection that is about to make its offers. What was seen may be wrong in any way.
struct Order {
  const Config& config;
  const Graph& graph;
  const Heap& heap;
  const Step& step;
  const Observation& seen;
  Choices& choices;

  // `copies` is where the heap that was seen has them.
  void shown_to_space(std::vector<Cell>& survivors, Space copies) const;
  void shown_old(std::vector<Cell>& rest) const;
  void hidden_to_space(std::vector<Cell>& survivors) const;
  void hidden_old(std::vector<Cell>& rest) const;

 private:
  std::span<Cell> put_first(std::span<Cell> cells, std::span<const Space> spaces) const;
  void close_first(std::span<Cell> refused, Space space, bool by_a_small_one) const;
  [[nodiscard]] std::size_t last_unmoved_run(std::span<const Cell> cells, bool only_from) const;
  [[nodiscard]] std::vector<std::size_t> cuts(std::span<const Cell> live, Bytes slack) const;
  void scatter(std::vector<Cell>& order, std::span<const Cell> dead, std::size_t places) const;
};

}  // namespace tenure::following
