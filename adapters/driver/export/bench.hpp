// Runs exported programs as a user would, in a folder that is removed afterwards.
#pragma once

#include "program.hpp"
#include "tenure/adapters/driver/channel.hpp"
#include "tenure/properties/worker/subjects.hpp"

namespace tenure::driver {

struct Reproducer {
  std::string text;
  std::string account;  // of what it did when it was run, in sentences
  int failures;         // in Bench::runs
  bool is_faithful;     // it fails as the scenario does, or both pass
};

class Bench {
 public:
  static constexpr int runs = 10;

  Bench(const Launcher& launcher, const SubjectSpec& spec);
  Bench(const Bench&) = delete;
  Bench& operator=(const Bench&) = delete;
  ~Bench();

  // Whether one run fails as the scenario did.
  [[nodiscard]] bool shows(const Program& program, const Violation& violation) const;
  // `violation` is null if the scenario passes.
  [[nodiscard]] Reproducer measure(const Program& program, const Violation* violation) const;

 private:
  struct Failure {
    Violation violation;
    bool is_by_signal = false;
  };
  [[nodiscard]] std::optional<Failure> run(const std::string& program) const;
  [[nodiscard]] bool is_like(const Failure& failure, const Program& program,
                             const Violation& violation) const;

  const Launcher& launcher_;
  std::chrono::duration<double> patience_;
  std::filesystem::path file_;
};

}  // namespace tenure::driver
