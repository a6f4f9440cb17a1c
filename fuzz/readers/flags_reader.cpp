#include "round_trip.hpp"
#include "tenure/model/text/flags.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tenure::model;
  for (const Policy& policy : presets()) {
    const auto read = [&](const std::string& text) {
      Settings settings{.policy = policy};
      apply_flags(text, settings);
      const Capacities sizes = capacities(settings);
      tenure::fuzz::require(sizes.eden > 0 && sizes.eden < sizes.total() && sizes.old > 0 &&
                                sizes.old < sizes.total(),
                            "every space has room", text);
      return settings;
    };
    tenure::fuzz::refuses_or_round_trips(data, size, read, format_flags);
  }
  return 0;
}
