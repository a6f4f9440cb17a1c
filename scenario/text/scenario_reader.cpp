#include <fmt/format.h>

#include <new>

#include "tenure/scenario/input_error.hpp"
#include "tenure/scenario/limits.hpp"
#include "tenure/scenario/text/input.hpp"
#include "tenure/scenario/text/numbers.hpp"
#include "tenure/scenario/text/scenario_text.hpp"
#include "tenure/scenario/text/settings_reader.hpp"
#include "tenure/scenario/text/statement_reader.hpp"

namespace tenure {
namespace {

[[noreturn]] void refuse_file(const std::string& name, std::string_view cause) {
  throw InputError(fmt::format("{}: {}", text::harmless(name, 4096), cause));
}

void check_size(const std::string& name, std::size_t bytes) {
  if (bytes <= max_source_bytes) return;
  refuse_file(name, fmt::format("a scenario takes at most {}: use `repeat` to shorten it",
                                text::format_size(max_source_bytes)));
}

}  // namespace

Source read_source(const std::string& path) {
  Source source{text::input_name(path), {}};
  const auto stream = text::open_input(path);
  try {
    for (std::string piece; !(piece = text::read_piece(*stream, source.name)).empty();) {
      if (source.text.empty()) text::require_text(source.name, piece);
      check_size(source.name, source.text.size() + piece.size());
      source.text += piece;
    }
  } catch (const std::bad_alloc&) {
    refuse_file(source.name, "there is not enough memory to read it");
  }
  return source;
}

std::string message_at(const Source& source, std::uint32_t line, std::string_view cause) {
  if (line == 0) return fmt::format("{}: {}", text::harmless(source.name, 4096), cause);
  const std::string plain = text::make_plain(source.text);
  std::size_t offset = 0;
  for (std::uint32_t i = 1; i < line && offset < plain.size(); ++i) {
    offset = std::min(plain.find('\n', offset), plain.size() - 1) + 1;
  }
  offset = std::min(plain.find_first_not_of(' ', offset), plain.size());
  return text::explain({offset, std::string(cause)}, source.name, source.text);
}

Scenario read_plainly(const Source& source, const std::function<Scenario(std::string_view)>& read) {
  check_size(source.name, source.text.size());
  text::require_text(source.name, source.text);
  try {
    return read(text::make_plain(source.text));
  } catch (const text::Fault& fault) {
    throw InputError(text::explain(fault, source.name, source.text));
  } catch (const std::bad_alloc&) {
    refuse_file(source.name, "there is not enough memory to read it: use `repeat` to shorten it");
  }
}

Scenario parse_scenario(const Source& source, const PolicyChoice& policy) {
  return read_plainly(source, [&](std::string_view plain) {
    Scenario scenario;
    text::Scanner in(plain);
    text::SettingsReader settings(policy);
    while (in.skip_separators() && text::SettingsReader::is_at_setting(in)) settings.read(in);
    text::Program program(plain, scenario);
    while (in.skip_separators()) text::read_statement(in, program, {});
    program.finish();
    scenario.settings = settings.finish();
    return scenario;
  });
}

}  // namespace tenure
