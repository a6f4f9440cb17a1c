#include "tenure/java/real_jvm.hpp"

#include <fmt/format.h>

#include "tenure/java/start_up.hpp"
#include "tenure/scenario/text/flag_values.hpp"
#include "tenure/scenario/text/idle_flags.hpp"

namespace tenure::java {
namespace {

constexpr Bytes least_eden = 192 * kib;  // JDK 17 cannot collect until it has used about this
// What a JVM starts with on a machine of 2G, the smallest on which it chooses Parallel or G1.
constexpr std::string_view least_default_heap = "32M";

}  // namespace

Settings settle(text::SettingsReader head, const Interpreter& java, bool may_have_tlabs,
                JavaRun& run) {
  const auto flag = [&](auto... names) { return find_flag(head.flags, {names...}); };
  const bool is_own = head.has_flags_line || head.settings.heap;
  const auto offset = head.pasted_offset || is_own ? head.pasted_offset : java.listing;
  run.from_java = offset || java.listing;
  run.asks_jvm = offset && !head.names_policy;
  const auto require = [&](bool holds, std::optional<std::size_t> at, const std::string& cause) {
    if (run.asks_jvm && !holds)
      throw text::Fault{*at, fmt::format("{}, {}", cause, or_name_a_policy)};
  };
  Settings settings = head.finish();
  run.names_collector = text::collector_named(head.flags).has_value();
  run.garbage_of_prints = java.garbage;
  const text::Flag* exits = flag("ExitOnOutOfMemoryError", "CrashOnOutOfMemoryError");
  run.ends_out_of_memory =
      run.asks_jvm || java.listing || (exits != nullptr && switch_value(*exits));
  for (const std::string_view name : text::metaspace_flags) {
    const text::Flag* size = flag(name);
    if (size == nullptr || text::parse_number(size->value) >= text::ample_metaspace) continue;
    run.left_out = spelling(*size);
    require(false, size->offset,
            fmt::format("with {} a JVM also collects to make room for its classes: make it {} or "
                        "more for a run without those collections",
                        run.left_out, text::format_size(text::ample_metaspace)));
  }
  const text::Flag* mode = flag("-Xint", "-Xmixed");
  const auto hot_at = flag("CompileThreshold") != nullptr ? java.listing : java.hot_at;
  require(!hot_at || (mode != nullptr && mode->name == "-Xint"), hot_at,
          "a JVM may compile this, and then free an object early or never make it: add -Xint");
  if (const text::Flag* size = flag("-Xmx", "MaxHeapSize")) {
    require(!size->is_pasted || flag("-Xms", "InitialHeapSize", "MinHeapSize") != nullptr, offset,
            "without an equal -Xms the heap grows and shrinks: add -Xms" +
                text::format_size(settings.sizing.heap));
  } else if (run.asks_jvm && !settings.heap) {
    require(flag("-Xmn", "NewSize", "MaxNewSize", "OldSize") == nullptr, offset,
            std::string(needs_a_size));
    run.has_any_size = true;
    head.flags.push_back({*offset, "-Xmx", least_default_heap});
    settings = head.finish();
  }
  const Bytes eden = capacities(settings).eden;
  require(
      eden >= least_eden || settings.heap, offset,
      fmt::format("a JVM does not start with {} of Eden: give -Xmn more", text::format_size(eden)));
  // Serial's policies, when they are named, have no TLABs unless the flag is given.
  const bool is_real = run.asks_jvm || (offset && settings.policy.collector == Collector::parallel);
  const bool has_tlabs =
      flag("UseTLAB") != nullptr ? settings.tuning.use_tlab : is_real && may_have_tlabs;
  if (run.from_java && has_tlabs) start_like_java(settings);
  return settings;
}

}  // namespace tenure::java
