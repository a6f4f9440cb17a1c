// Shares a fuzzer's time between cheap inputs and dear ones. A few inputs with long loops or huge
// objects would otherwise take nearly all of it, and most bugs need neither.
#pragma once

#include <array>
#include <chrono>

#include "tenure/properties/subject/profile.hpp"

namespace tenure::fuzz {

// That this thread has had.
std::chrono::duration<double> processor_time();

// Roughly how long the checker takes over the scenario at most, in simple steps.
double work_of(const Scenario& scenario, const Profile& profile);

// Inputs fall into bands by their work, and each band but the first has a share of the time.
class Pace {
 public:
  using Seconds = std::chrono::duration<double>;

  // Books the time since the last call to the band of the last input that was admitted.
  void start_input(Seconds now);
  // Halves the scenario's large numbers until its band has time left.
  void admit(Scenario& scenario, const Profile& profile);

 private:
  static constexpr std::size_t bands = 5;

  [[nodiscard]] bool has_time(std::size_t band) const;

  std::array<Seconds, bands> spent_{};
  std::size_t band_ = 0;
  std::optional<Seconds> started_;
};

}  // namespace tenure::fuzz
