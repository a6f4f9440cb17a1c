#include <fmt/format.h>

#include "tenure/cli/commands.hpp"
#include "tenure/properties/worker/worker.hpp"

namespace tenure::cli {
namespace {

std::string summary_of(const std::string& name) {
  if (name.starts_with("fault:")) return "a collector with a planted fault";
  try {
    Worker worker(find_subject(name));
    const Profile& profile = worker.profile();
    std::string levels = "safety";
    if (profile.has(TENURE_RECLAIMS) || profile.follows_model()) levels += ", reclamation";
    if (profile.claims == 0) return levels;
    return fmt::format("{}, {}{}", levels, profile.follows_model() ? "" : "part of ",
                       profile.policy ? "policy " + to_string(*profile.policy) : "any policy");
  } catch (const InputError& error) {
    const std::string why = error.what();
    return "unavailable: " + why.substr(0, why.find('\n'));
  }
}

}  // namespace

int subjects() {
  for (const std::string& name : subject_names()) fmt::print("{:15} {}\n", name, summary_of(name));
  return exit_holds;
}

}  // namespace tenure::cli
