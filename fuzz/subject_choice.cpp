#include "tenure/fuzz/subject_choice.hpp"

#include <fmt/format.h>

#include "tenure/properties/worker/subjects.hpp"
#include "tenure/scenario/input_error.hpp"
#include "tenure/scenario/policy.hpp"

namespace tenure::fuzz {

namespace fs = std::filesystem;

namespace {

// "/home/a/libmine.so" and ":argument". The file is empty for a subject that came with Tenure.
struct SubjectName {
  explicit SubjectName(const std::string& name) {
    const std::size_t suffix = name.find(".so:");
    const std::size_t colon =
        suffix != std::string::npos ? suffix + 3 : name.find(':', name.rfind('/') + 1);
    const std::string_view head = std::string_view(name).substr(0, name.find(':'));
    const bool is_path = head.find('/') != std::string::npos || head.ends_with(".so");
    file = is_path ? name.substr(0, colon) : "";
    rest = name.substr(file.native().size());
  }

  [[nodiscard]] std::string at(const fs::path& path) const {
    return path.lexically_normal().string() + rest;
  }

  fs::path file;
  std::string rest;
};

bool is_there(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable);
}

std::string absolute_subject(const std::string& subject) {
  const SubjectName name(subject);
  return name.file.empty() ? subject : name.at(fs::absolute(name.file));
}

InputError subject_is_unknown(const fs::path& folder) {
  return InputError(
      fmt::format("{} has lost its campaign.json, which named its subject: give --subject, and "
                  "--policy if it had one",
                  folder.string()));
}

CampaignState inherit(const std::vector<std::string>& merged) {
  std::optional<CampaignState> first;
  for (const std::string& path : merged) {
    const CampaignFolder folder(path);
    const std::optional<CampaignState> other = folder.load();
    if (!other && folder.has_been_used()) throw subject_is_unknown(path);
    if (!other) continue;
    if (first &&
        (!is_same_subject(first->subject, other->subject) || first->policy != other->policy)) {
      throw InputError(fmt::format(
          "{} is on another subject or policy than the campaigns before it: give --subject", path));
    }
    if (!first || !is_there(SubjectName(first->subject).file))
      first = {other->subject, other->policy};
  }
  return first.value_or(CampaignState{});
}

}  // namespace

std::string subject_from(const fs::path& folder, const std::string& subject) {
  const SubjectName name(subject);
  if (name.file.empty()) return "";
  return fs::relative(name.file.parent_path(), folder) / name.file.filename();
}

std::string relocate_subject(const fs::path& folder, const std::string& subject,
                             const std::string& relative) {
  const SubjectName name(subject);
  if (name.file.empty()) return subject;
  const fs::path here = fs::canonical(folder);
  // In a copy of the project both are there, and the copy's own is meant.
  if (!relative.empty() && is_there(here / relative)) {
    std::error_code absent;
    return fs::equivalent(here / relative, name.file, absent) ? subject : name.at(here / relative);
  }
  if (!relative.empty() || is_there(name.file)) return subject;
  // The longest end of its path that is found in a folder above the campaign.
  for (auto first = std::next(name.file.begin()); first != name.file.end(); ++first) {
    fs::path end;
    for (auto part = first; part != name.file.end(); ++part) end /= *part;
    for (fs::path above = here; above.has_relative_path(); above = above.parent_path()) {
      if (is_there(above / end)) return name.at(above / end);
    }
  }
  return subject;
}

bool is_same_subject(const std::string& a, const std::string& b) {
  const SubjectName first(a);
  const SubjectName second(b);
  return first.file.filename() == second.file.filename() && first.rest == second.rest;
}

CampaignState open_campaign(CampaignFolder& folder, const SubjectChoice& asked,
                            const std::vector<std::string>& merged) {
  CampaignState fresh;
  if (asked.subject) {
    fresh.subject = absolute_subject(*asked.subject);
    find_fuzzed(fresh.subject);
  }
  const std::string policy = asked.policy ? to_string(parse_policy(*asked.policy)) : "";
  folder.lock();
  std::optional<CampaignState> state = folder.load();
  if (!state) {
    if (!asked.subject && folder.has_been_used()) throw subject_is_unknown(folder.root());
    state = asked.subject ? fresh : inherit(merged);
    if (asked.policy) state->policy = policy;
    folder.reconcile(state->findings);
  }

  const auto is_gone = [](const std::string& subject) {
    const fs::path file = SubjectName(subject).file;
    return !file.empty() && !is_there(file);
  };
  const bool has_moved = is_same_subject(state->subject, fresh.subject) ||
                         (is_gone(state->subject) && !SubjectName(fresh.subject).file.empty());
  if (asked.subject && has_moved) state->subject = fresh.subject;
  if ((asked.subject && state->subject != fresh.subject) ||
      (asked.policy && state->policy != policy)) {
    throw InputError(
        fmt::format("{0} is a campaign on subject {1} under {2}: to start another from its corpus, "
                    "use a new --dir with --merge {0}",
                    folder.root().string(), state->subject,
                    state->policy.empty() ? "any policy" : "policy " + state->policy));
  }
  if (is_gone(state->subject)) {
    throw InputError(fmt::format(
        "the campaign's subject {} is not there: build it, or say where it is with --subject",
        state->subject));
  }
  return std::move(*state);
}

}  // namespace tenure::fuzz
