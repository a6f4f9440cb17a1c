#include "picture.hpp"

#include <algorithm>
#include <unordered_map>

#include "channel.hpp"

namespace tenure::driver {
namespace {

std::pair<char, std::uint32_t> order_of(const Picture::Link& link) {
  return {link.letter, link.index};
}

}  // namespace

const Picture::Link* Picture::Object::find(char letter, std::uint32_t index) const {
  const auto link = std::ranges::lower_bound(links, std::pair(letter, index), {}, order_of);
  return link != links.end() && order_of(*link) == std::pair(letter, index) ? &*link : nullptr;
}

Picture::Picture(std::string_view text) {
  const std::vector<std::string_view> words = split(text, ' ');
  std::unordered_map<std::uint64_t, std::size_t> places(words.size() / 3);
  const auto place_of = [&](std::uint64_t id) {
    const auto [place, is_new] = places.try_emplace(id, objects.size());
    if (is_new) objects.emplace_back();
    return place->second;
  };
  std::optional<std::size_t> current;
  for (std::size_t at = 0; at < words.size(); at += 3) {
    const auto require = [&](bool holds, std::string_view expected) {
      if (!holds) garbled(expected, text.substr(words[at].data() - text.data()));
    };
    constexpr std::string_view usual = "a letter of a look and two numbers";
    require(at + 2 < words.size() && words[at].size() == 1, usual);
    const char letter = words[at][0];
    const auto first = number_in(words[at + 1]);
    const auto second = number_in(words[at + 2]);
    require(first && second && (letter == 'o' ? *second : *first) <= UINT32_MAX, usual);
    const auto small = static_cast<std::uint32_t>(letter == 'o' ? *second : *first);
    require(letter == 's' || letter == 'o' || current, "an `o` for that to be about");
    if (letter == 's') {
      slots.emplace_back(small, place_of(*second));
    } else if (letter == 'o') {
      Object& object = objects[*(current = place_of(*first))];
      require(!std::exchange(object.is_described, true), "an object that the look has not had");
      object.refs = small;
    } else if (letter == 'b') {
      Object& object = objects[*current];
      require(*second <= UINT8_MAX && small <= UINT32_MAX - object.bytes, "a count and a byte");
      object.runs.push_back({small, static_cast<std::uint8_t>(*second)});
      object.bytes += small;
    } else {
      require(letter == 'r' || letter == 'v' || letter == 'k', usual);
      require(letter != 'r' || small < objects[*current].refs, "an index within the length");
      const std::size_t target = place_of(*second);
      objects[*current].links.push_back({letter, small, target});
    }
  }
  for (Object& object : objects) std::ranges::sort(object.links, {}, order_of);
}

}  // namespace tenure::driver
