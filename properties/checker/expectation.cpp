#include "tenure/properties/checker/expectation.hpp"

#include <fmt/format.h>

#include <utility>

namespace tenure {
namespace {

template <class T>
std::optional<Violation> compare(const std::string& what, const T& expected, const T& actual) {
  if (expected == actual) return std::nullopt;
  // The frame keeps a shrinker from settling for any other way to make the line false.
  return Violation{.rule = Rule::expectation,
                   .what = what,
                   .expected = fmt::to_string(expected),
                   .actual = fmt::to_string(actual),
                   .frame = fmt::format("{} in place of {}", actual, expected)};
}

}  // namespace

Facts Finder::facts_of(const Heap& heap, ObjectId id) {
  Facts facts{heap.used, heap.threshold, heap.minor_collections, heap.full_collections};
  if (id == null_object) return facts;
  if (std::exchange(collections_, heap.collections()) != heap.collections()) cells_read_ = {};
  for (const Space space : all_spaces) {
    for (std::size_t& next = cells_read_[space]; next < heap.cells[space].size(); ++next) {
      const Cell& cell = heap.cells[space][next];
      if (cell.id >= places_.limit()) places_.resize(raw(cell.id) + 1);
      places_[cell.id] = {.id = cell.id, .space = space, .age = cell.age};
    }
  }
  if (heap.tlab.rest) cells_read_[Space::eden] = *heap.tlab.rest;  // where it will go on filling
  facts.object = places_[id];
  return facts;
}

std::optional<Violation> judge_expectation(const Statement& statement, const Graph& graph,
                                           const Facts& facts) {
  const std::uint64_t amount = statement.amount;
  if (statement.op == Op::expect_used) {
    return compare(fmt::format("the bytes used in {}", name_of(statement.space)), amount,
                   facts.used[statement.space]);
  }
  if (statement.op == Op::expect_minor) {
    return compare("the number of minor collections", amount, facts.minor_collections);
  }
  if (statement.op == Op::expect_full) {
    return compare("the number of full collections", amount, facts.full_collections);
  }
  if (statement.op == Op::expect_threshold) {
    return compare<std::uint64_t>("the threshold", amount, facts.threshold);
  }
  const std::string& name = graph.name(statement.source);
  if (!facts.object) return Violation{Rule::expectation, name, "an object", "null"};
  if (statement.op == Op::expect_age) {
    return compare<std::uint64_t>("the age of " + name, amount, facts.object->age);
  }
  return compare("the space of " + name, name_of(statement.space), name_of(facts.object->space));
}

}  // namespace tenure
