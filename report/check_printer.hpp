// The text of `tenure check`, written as the run goes.
#pragma once

#include <cstdio>

#include "tenure/report/progress.hpp"
#include "tenure/report/results.hpp"

namespace tenure::report {

class CheckPrinter : public CheckListener {
 public:
  CheckPrinter(std::FILE* out, CommandLine command) : out_(out), command_(std::move(command)) {}

  void note(const std::string& remark) override;
  void began_search(const CheckResults& results) override;
  void checked(const Tally& so_far) override;
  void heading_for(std::size_t depth, std::uint64_t total) override;
  void file_failed(const std::string& name, const FindingRecord& record) override;
  void case_failed(std::uint64_t index, const FindingRecord& record) override;
  void shrinking(const Finding& best) override;
  void shrunk(std::uint64_t index, const Scenario& from, const CheckResults& results) override;
  void finished(const CheckResults& results);

 private:
  // Clears the line of progress first, and starts the next one.
  void print(std::FILE* stream, const std::string& text);

  std::FILE* out_;
  CommandLine command_;
  std::string goal_;
  std::string activity_ = "checking";
  std::optional<Progress> progress_{std::in_place, activity_};
};

}  // namespace tenure::report
