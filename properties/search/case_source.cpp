#include "tenure/properties/search/case_source.hpp"

namespace tenure {
namespace {

// To list so many scenarios takes about as long as to run ten.
constexpr std::uint64_t bookmark_spacing = 1024;

std::uint64_t count_next_length(CaseSource& source, std::uint64_t first, const Worker& worker) {
  Enumerator scenarios(source.plan, source.exclusions, source.totals.size());
  std::uint64_t index = first;
  for (; scenarios.next(); ++index) {
    if (index % bookmark_spacing != 0) continue;
    source.bookmarks.push_back({index, scenarios.path()});
    if (interrupted || (worker.deadline && std::chrono::steady_clock::now() >= *worker.deadline))
      throw Interrupted{};
  }
  return source.totals.emplace_back(index);
}

Case random_case(const CaseSource& source, std::uint64_t index) {
  std::optional<Plan> unmeasured;
  if (index < unmeasured_cases) unmeasured.emplace(source.plan).measures = {};
  Case made = index == unmeasured_cases && source.failed_trial
                  ? Case{source.failed_trial->scenario}
                  : generate_case(unmeasured ? *unmeasured : source.plan, source.seed, index);
  source.exclusions.apply(made.scenario, source.seed + index);
  return made;
}

}  // namespace

std::uint64_t CaseSource::prepare(std::uint64_t first, Worker& worker) {
  if (depth) return totals.size() <= *depth ? count_next_length(*this, first, worker) : first;
  if (first == 0) return unmeasured_cases;
  Measured measured = measure(worker, plan);
  plan.measures = std::move(measured.measures);
  failed_trial = std::move(measured.failed_trial);
  return ~std::uint64_t{0};
}

Case CaseSource::make(std::uint64_t index) const { return read_case_source(packed(index))(index); }

std::string CaseSource::packed(std::uint64_t first) const {
  CaseSource part{plan, seed, exclusions, failed_trial};
  if (depth) part.bookmarks = {bookmarks.at(first / bookmark_spacing)};
  return protocol::Message::pack(std::move(part));
}

CaseMaker read_case_source(const std::string& packed) {
  auto source = protocol::Message::unpack<CaseSource>(packed);
  if (source.bookmarks.empty()) return std::bind_front(random_case, std::move(source));
  const Bookmark& start = source.bookmarks.front();
  return [scenarios = Enumerator(source.plan, source.exclusions, start),
          reached = start.index](std::uint64_t index) mutable {
    while (reached < index) reached += scenarios.next() ? 1 : 0;
    return Case{scenarios.scenario()};
  };
}

}  // namespace tenure
