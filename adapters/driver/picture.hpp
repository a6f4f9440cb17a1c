// The answer to a look, as the driver gave it.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace tenure::driver {

// Its objects go by their place in `objects`.
struct Picture {
  struct Link {
    char letter;  // r for a reference, v and k for the parts of a weak entry
    std::uint32_t index;
    std::size_t object;
  };
  struct Run {
    std::uint32_t count;
    std::uint8_t byte;
  };
  struct Object {
    bool is_described = false;  // and not only mentioned
    std::uint32_t refs = 0;
    std::uint32_t bytes = 0;
    std::vector<Link> links;  // by letter, and then by index
    std::vector<Run> runs;

    [[nodiscard]] const Link* find(char letter, std::uint32_t index) const;
  };

  // Ends the process if the text is garbled.
  explicit Picture(std::string_view text);

  std::vector<std::pair<std::uint32_t, std::size_t>> slots;  // and the object in each
  std::vector<Object> objects;
};

}  // namespace tenure::driver
