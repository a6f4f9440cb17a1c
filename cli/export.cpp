#include <fmt/format.h>

#include "tenure/cli/inputs.hpp"
#include "tenure/java/export/program.hpp"
#include "tenure/properties/search/files.hpp"

namespace tenure::cli {

int export_scenario(const Common& common, const ExportArguments& arguments) {
  refuse_to_overwrite(arguments.output, {arguments.file});
  const ScenarioFile file = load_scenario(arguments.file, common);
  const bool to_file = arguments.output != "-";
  const std::filesystem::path name = to_file ? arguments.output : "Scenario.java";
  const std::string program = java::write_program(file.source, file.scenario, name.stem(),
                                                  shell_quoted(name.filename().string()));
  if (to_file) {
    write_file(arguments.output, program);
  } else {
    fmt::print("{}", program);
  }
  return exit_holds;
}

}  // namespace tenure::cli
