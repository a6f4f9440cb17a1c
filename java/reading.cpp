#include "tenure/java/reading.hpp"

#include "tenure/java/listing/comment_flags.hpp"
#include "tenure/java/listing/java_reader.hpp"
#include "tenure/java/program_end.hpp"
#include "tenure/java/real_jvm.hpp"
#include "tenure/scenario/text/flag_values.hpp"
#include "tenure/scenario/text/settings_reader.hpp"
#include "tenure/scenario/text/statement_reader.hpp"

namespace tenure::java {
namespace {

JavaRun run_of(const text::SettingsReader& head, const Settings& settings, const Seen& seen) {
  const bool is_own = head.has_flags_line || settings.heap;
  const std::optional<std::size_t> from_java =
      head.pasted_offset || is_own ? head.pasted_offset : seen.listing;
  const bool asks_jvm = from_java && !head.names_policy;
  if (asks_jvm) require_modelled_jvm(head.flags, settings, *from_java, seen);
  const auto* exits = find_flag(head.flags, {"ExitOnOutOfMemoryError", "CrashOnOutOfMemoryError"});
  const auto* metaspace = small_metaspace(head.flags);
  return {
      .from_java = from_java || seen.listing,
      .asks_jvm = asks_jvm,
      .has_tlabs = find_flag(head.flags, {"UseTLAB"}) == nullptr,
      .ends_out_of_memory = asks_jvm || seen.listing || (exits != nullptr && switch_value(*exits)),
      .left_out = metaspace != nullptr ? spelling(*metaspace) : "",
      .garbage_of_prints = seen.garbage_of_prints};
}

Scenario read_mixture(std::string_view plain, const PolicyChoice& policy, JavaRun& run) {
  Scenario scenario;
  Scanner in(plain);
  text::SettingsReader head(policy);
  text::Program program(plain, scenario);
  JavaReader reader(program);
  const Seen& seen = reader.seen();
  // A listing's command line often follows it.
  for (bool takes_settings = true; in.skip_separators();) {
    if (skip_surroundings(in)) continue;
    if (takes_settings && text::SettingsReader::is_at_setting(in)) {
      head.read(in);
      continue;
    }
    const bool had_listing = seen.listing.has_value();
    if (!reader.read(in)) read_statement(in, program, reader.constants());
    takes_settings = !had_listing && seen.listing;
  }
  program.finish();
  if (head.flags.empty() && !head.has_flags_line) {
    head.flags = comment_flags(plain, head.settings, seen);
    if (!head.flags.empty()) head.pasted_offset = head.flags[0].offset;
  }
  scenario.settings = head.finish();
  run = run_of(head, scenario.settings, seen);
  return scenario;
}

Reading parse_text(const Source& source, const PolicyChoice& policy) {
  Reading reading;
  reading.scenario = read_plainly(
      source, [&](std::string_view plain) { return read_mixture(plain, policy, reading.java); });
  return reading;
}

}  // namespace

Scenario parse_scenario(const Source& source, const PolicyChoice& policy) {
  return parse_text(source, policy).scenario;
}

Reading read_run(const Source& source, const PolicyChoice& policy) {
  Reading reading = parse_text(source, policy);
  if (reading.java.ends_out_of_memory) find_end(source, reading.scenario, reading.java);
  return reading;
}

}  // namespace tenure::java
