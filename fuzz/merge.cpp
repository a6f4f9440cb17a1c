// An input leaves the corpus only once it has been measured, and what covers for it is on disk.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_set>

#include "tenure/fuzz/campaign.hpp"
#include "tenure/fuzz/encoding.hpp"
#include "tenure/java/reading.hpp"
#include "tenure/properties/search/files.hpp"
#include "tenure/scenario/edits.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure::fuzz {

namespace fs = std::filesystem;

namespace {

struct Candidate {
  std::vector<fs::path> stored;  // the files in the corpus that are ours to delete
  bool offered = false;          // it may be added to the corpus
  bool measured = false;
  bool adds_coverage = false;
};

struct ShorterFirst {
  bool operator()(const std::string& a, const std::string& b) const {
    return a.size() != b.size() ? a.size() < b.size() : a < b;
  }
};
using Candidates = std::map<std::string, Candidate, ShorterFirst>;  // by input

std::vector<fs::path> inputs_under(const fs::path& path) {
  std::vector<fs::path> files = files_under(path);
  std::erase_if(files, [](const fs::path& file) {
    return file.extension() == ".jsonl" || file.extension() == ".md";
  });
  return files;
}

}  // namespace

// An input cannot hold every scenario. One that it would cut short also waits in the inbox, to be
// run whole.
std::string Campaign::input_in(const fs::path& file) const {
  if (file.extension() != ".gc") return read_input(file);
  Scenario scenario = java::parse_scenario(read_source(file));
  std::erase_if(scenario.statements, [](const Statement& each) { return is_expectation(each.op); });
  tidy(scenario);
  std::string input = encode(scenario);
  if (decode(input).statements != scenario.statements) {
    const std::string text = format_scenario(scenario);
    inbox_.add(fmt::format("whole-{:016x}.gc", std::hash<std::string>{}(text)), text, std::nullopt);
  }
  return input;
}

void Campaign::add_to_corpus(const std::string& input) const {
  const fs::path file = folder_.corpus() / fmt::format("{:016x}", std::hash<std::string>{}(input));
  if (!fs::exists(file)) write_file(file, input);
  if (read_input(file) != input)
    throw InputError(fmt::format("{} does not hold what was written", file.string()));
}

// libFuzzer would read their text as bytes.
void Campaign::encode_scenarios_in_corpus() const {
  for (const fs::path& file : scenario_files({folder_.corpus()})) {
    try {
      add_to_corpus(input_in(file));
    } catch (const InputError& error) {
      options_.on_warning(error.what());
    }
  }
}

// What cannot be replayed is taken on trust, if it is of this subject.
void Campaign::take_in_findings(const CampaignFolder& other,
                                const std::optional<CampaignState>& state) {
  if (fs::equivalent(other.root(), folder_.root())) return;
  const bool same_subject = !state || is_same_subject(state->subject, state_.subject);
  Findings findings = state ? state->findings : Findings{};
  other.reconcile(findings);
  std::vector<FindingRecord>& ours = state_.findings.records;
  for (const FindingRecord& record : findings.records) {
    const fs::path name = fs::path(record.file).filename();
    const std::string text = read_source(other.root() / record.file).text;
    if (!same_subject || is_replayable(record)) {
      inbox_.add("merged-" + name.string(), text, std::nullopt);
    } else if (std::ranges::none_of(ours, [&](const FindingRecord& each) {
                 return each.signature == record.signature && each.standing != Standing::fixed;
               })) {
      write_file(folder_.findings() / name, text);
      ours.push_back(record);
      ours.back().file = (folder_.findings() / name).lexically_relative(folder_.root());
    }
  }
  std::vector<fs::path> inputs = files_under(other.held());
  const std::size_t held = inputs.size();
  std::ranges::copy(Inbox(other.inbox()).waiting(), std::back_inserter(inputs));
  for (std::size_t nth = 0; const fs::path& input : inputs) {
    inbox_.add("merged-" + input.filename().string(),
               input.extension() == ".gc" ? read_source(input).text : read_input(input),
               nth++ >= held && same_subject ? Inbox::seen(input) : std::nullopt);
  }
}

Campaign::Merged Campaign::merge() {
  Merged merged;
  Candidates candidates;
  for (const fs::path& file : files_under(folder_.corpus())) {
    ++merged.inputs;
    try {
      Candidate& candidate = candidates[input_in(file)];
      const bool is_ours = file.parent_path() == folder_.corpus() && has_generated_name(file) &&
                           !fs::is_symlink(file) && fs::file_size(file) <= max_input_bytes;
      if (is_ours) candidate.stored.push_back(file);
    } catch (const InputError& error) {
      ++merged.unmeasured;
      options_.on_warning(error.what());
    }
  }
  for (const std::string& path : options_.merged) {
    const CampaignFolder other(path);
    const std::optional<CampaignState> state = other.load();
    const bool is_campaign = state || other.has_been_used();
    for (const fs::path& file : inputs_under(is_campaign ? other.corpus() : other.root())) {
      ++merged.inputs;
      candidates[input_in(file)].offered = true;
    }
    if (is_campaign) take_in_findings(other, state);
  }

  std::vector<std::string> inputs;
  // What --without keeps from running is not measured, and so it stays.
  const Exclusions unwanted{options_.without, {}};
  for (const auto& [input, candidate] : candidates) {
    if (unwanted.empty() || unwanted.allow(decode(input))) inputs.push_back(input);
  }
  std::unordered_set<std::uint32_t> covered;
  const auto weigh = [&](const std::string& input, const std::vector<std::uint32_t>& features) {
    Candidate& candidate = candidates.at(input);
    candidate.measured = true;
    // The user may take a file of theirs away again, so it covers for no other.
    if (!candidate.offered && candidate.stored.empty()) return;
    for (const std::uint32_t feature : features)
      candidate.adds_coverage |= covered.insert(feature).second;
  };
  add_fuzzer(triage_.fuzzed(), [this] { return seconds_so_far(); });
  conduct([&](Fuzzer& fuzzer) { fuzzer.measure(std::move(inputs), weigh); });
  if (interrupted) throw Interrupted{};

  std::vector<fs::path> spare;
  for (const auto& [input, candidate] : candidates) {
    const bool is_kept = candidate.adds_coverage || !candidate.measured;
    if (!candidate.measured) ++merged.unmeasured;
    if (is_kept && candidate.offered && candidate.stored.empty()) add_to_corpus(input);
    if (candidate.stored.empty()) continue;
    spare.insert(spare.end(), candidate.stored.begin() + (is_kept ? 1 : 0), candidate.stored.end());
  }
  for (const fs::path& file : spare) fs::remove(file);
  return merged;
}

}  // namespace tenure::fuzz
