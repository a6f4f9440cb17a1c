// Where fuzzers leave failing inputs for the campaign to confirm and shrink.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace tenure::fuzz {

class Inbox {
 public:
  explicit Inbox(const std::filesystem::path& folder) : folder_(folder.string()) {}

  // Keeps the first input of each kind. It allocates nothing, so a dying process may call it.
  void post(const char* kind, std::uint64_t variant, std::string_view input) const noexcept;

  [[nodiscard]] std::vector<std::filesystem::path> waiting() const;
  // Removes the input. With `enough`, no more of its kind are taken until reset().
  static void done(const std::filesystem::path& input, bool enough);
  void reset() const;

 private:
  std::string folder_;
};

}  // namespace tenure::fuzz
