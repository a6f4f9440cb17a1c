#include <fmt/format.h>

#include "tenure/cli/inputs.hpp"
#include "tenure/properties/search/counterexample.hpp"
#include "tenure/report/java/program.hpp"

namespace tenure::cli {

int export_scenario(const Common& common, const ExportArguments& arguments) {
  refuse_to_overwrite(arguments.output, {arguments.file});
  const ScenarioFile file = load_scenario(arguments.file, common);
  const bool to_file = arguments.output != "-";
  const std::string program = file.located([&] {
    return java::write_program(file.scenario, std::filesystem::path(file.source.name).filename(),
                               to_file ? arguments.output : "Scenario.java");
  });
  if (to_file) {
    write_file(arguments.output, program);
  } else {
    fmt::print("{}", program);
  }
  return exit_holds;
}

}  // namespace tenure::cli
