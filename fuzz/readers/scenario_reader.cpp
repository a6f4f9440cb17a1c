#include "round_trip.hpp"
#include "tenure/java/reading.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tenure;
  const auto read = [](const std::string& text) {
    Scenario scenario = java::parse_scenario({"input.gc", text});
    for (Statement& statement : scenario.statements) statement.line = 0;
    return scenario;
  };
  tenure::fuzz::refuses_or_round_trips(data, size, read, format_scenario);
  return 0;
}
