// What a subject says of itself, as plain data that can leave its process.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tenure/properties/subject/vocabulary.hpp"

namespace tenure {

// What one entry of a card table usually covers. Scenarios are aimed at its edges.
constexpr Bytes card_bytes = 512;

constexpr std::uint32_t bit_of(Capability capability) {
  return 1U << static_cast<unsigned>(capability);
}

struct Profile {
  std::string name;
  std::uint32_t traits = 0;
  std::uint32_t claims = 0;
  std::optional<Policy> policy;  // none if it follows the scenario's
  Overrides flags;
  Layout layout;
  std::uint32_t capabilities = bit_of(Capability::none);
  Vocabulary vocabulary;
  std::string jvm_options;
  bool has_usage = false;
  bool has_snapshot = false;
  bool has_remembered_set = false;
  bool validates_references = false;
  bool has_verifier = false;
  std::uint32_t clearing_collections = 0;  // as in subject.h; a precise subject needs neither
  std::uint32_t stale_roots = 0;

  // Learned by opening it, so that generators can aim. A capacity is 0 unless it is built in.
  Capacities fixed_capacities;
  Bytes resident = 0;
  std::vector<Bytes> history;

  [[nodiscard]] bool has(std::uint32_t trait) const { return (traits & trait) != 0; }
  [[nodiscard]] bool follows_model() const { return claims == TENURE_WHOLE_POLICY; }
  [[nodiscard]] bool has_regions() const { return claims == TENURE_G1_RULES; }
  // With regions. A scenario that names another collector's policy leaves it to its own.
  [[nodiscard]] const Policy& held_to(const Policy& named) const {
    return is_g1(named) || !policy ? named : *policy;
  }
  [[nodiscard]] bool has_tlabs() const {
    return has(TENURE_IS_JVM) && follows_model() &&
           jvm_options.find("-XX:-UseTLAB") == std::string::npos;
  }
  [[nodiscard]] bool is_precise() const { return has(TENURE_PRECISE) || follows_model(); }
  [[nodiscard]] bool can(Capability capability) const {
    return (capabilities & bit_of(capability)) != 0;
  }

  [[nodiscard]] bool can(const Form& form) const {
    return can(form.needs) && can(form_of(form.deed).needs);
  }

  // Why the subject cannot run this.
  [[nodiscard]] std::optional<std::string> obstacle(const Settings& settings) const;
  [[nodiscard]] std::optional<std::string> obstacle(const Statement& statement,
                                                    const Graph& graph) const {
    constexpr std::uint32_t limits = TENURE_NO_INSTANCES | TENURE_LOCKS_ARE_ROOTS;
    if (can(form_of(statement.op).needs) && !has(limits) && !is_beyond_policy(statement) &&
        graph.registered().empty() && statement.op != Op::set_weak_root)
      return std::nullopt;
    return limit_on(statement, graph);
  }
  // The same, whatever the variables hold.
  [[nodiscard]] std::optional<std::string> lack(const Statement& statement) const;

 private:
  [[nodiscard]] std::optional<std::string> limit_on(const Statement& statement,
                                                    const Graph& graph) const;
};

// Each capability that the subject lacks and that has no oracle of its own, with what would allow
// it.
std::vector<std::string> unused_capabilities(const Profile& profile);

// With zero for the members that its version of subject.h did not have. Throws InputError.
tenure_subject whole(const tenure_subject& subject);

// Throws InputError, naming what is wrong with the declaration.
Profile profile_of(const tenure_subject* described);

}  // namespace tenure
