#include "tenure/properties/generator/sizes.hpp"

#include <algorithm>
#include <bit>

namespace tenure {

std::uint64_t telling_count(std::uint64_t most, Dice& dice) {
  if (most < 8) return most;
  const std::uint64_t power = std::bit_floor(dice.one_in(8) ? dice.scaled(4, most) : most - 2);
  if (dice.one_in(4)) return power + dice.between(0, 3) - 1;
  return std::min(most, power + dice.between(power / 16 + 2, power / 4 + 2));
}

std::vector<std::uint64_t> exact_counts(std::uint64_t most) {
  std::vector<std::uint64_t> counts;
  for (const auto& [first, base] : {std::pair{8U, 2U}, std::pair{100U, 10U}}) {
    for (std::uint64_t power = first; power - 2 <= most; power *= base) {
      for (std::uint64_t count = power - 2; count <= std::min(power + 1, most); ++count)
        counts.push_back(count);
    }
  }
  std::ranges::sort(counts);
  return counts;
}

Bytes telling_length(Bytes least, Bytes most, const Plan& plan, Dice& dice) {
  const std::vector<Bytes>& edges = plan.measures.edges;
  Bytes length = dice.scaled(least, most);
  if (dice.one_in(3)) return length;
  if (!edges.empty() && dice.one_in(3)) {
    const Bytes edge = edges[dice.below(edges.size())];
    if (edge >= least && edge <= most) return edge - dice.pick({0U, 0U, 1U, 1U, 8U, 9U, 17U});
  }
  // A round size, less a header of any likely size.
  const Bytes unit = std::max<Bytes>(std::bit_floor(length) / dice.pick({1, 1, 2, 4}), 1);
  length = round_up(length, unit) + dice.pick({0U, 0U, 0U, 1U, 8U});
  return std::clamp(less(length, word_bytes * dice.below(Bytes{9})), least, std::max(least, most));
}

Bytes longest_object_in(const Scenario& scenario) {
  Bytes longest = 0;
  for (const Statement& each : scenario.statements)
    longest = std::max(longest, length_of(each.shape));
  return longest;
}

Shape shape_of_length(Kind kind, Bytes length, const Profile& profile, Dice& dice) {
  const auto whole = static_cast<std::uint32_t>(length);
  constexpr std::uint32_t word = word_bytes;
  if (kind == Kind::byte_array) return {kind, 0, whole};
  // A JVM needs a class for each shape of instance, with a field for each byte.
  const Bytes longest_instance = profile.has(TENURE_IS_JVM) ? 256 : 60'000;
  if (kind == Kind::ref_array || profile.has(TENURE_NO_INSTANCES) || length > longest_instance) {
    return {Kind::ref_array, whole / word, 0};
  }
  const auto refs = std::min(whole / word, static_cast<std::uint32_t>(dice.scaled(1, 8)));
  return {kind, refs, whole - word * refs};
}

Shape at_most(Shape shape, Bytes length) {
  shape.refs = static_cast<std::uint32_t>(std::min<Bytes>(shape.refs, length / word_bytes));
  shape.bytes =
      static_cast<std::uint32_t>(std::min<Bytes>(shape.bytes, length - word_bytes * shape.refs));
  return shape;
}

}  // namespace tenure
