// What passes between the harness and a worker. Both ends are of one build, on one machine.
#pragma once

#include <cstring>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "tenure/properties/checker/checker.hpp"
#include "tenure/properties/checker/finding.hpp"

namespace tenure::protocol {

constexpr int socket_descriptor = 3;
constexpr int board_descriptor = 4;
// Set to the harness's process id. It tells a program that it is supervised.
constexpr const char* parent_variable = "TENURE_WORKER_OF";

enum class Request : std::uint8_t { check, search };

struct CheckRequest {
  Scenario scenario;
  bool lenient = false;
  std::string log_path;
  Work fuel = unlimited;
  bool hasty = false;
  std::optional<std::uint32_t> claims;
  std::uint64_t runs = 1;
};

struct SearchRequest {
  std::string source;
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

struct Reply {
  std::optional<std::string> error;  // an InputError's message
  std::optional<std::uint32_t> error_line;
  Profile profile;
  Verdict verdict;
};

// Each type lists its fields once, for writing and for reading.
template <class Archive>
void fields(Archive& a, Profile& p) {
  a(p.name, p.traits, p.claims, p.policy, p.flags, p.layout, p.capabilities, p.vocabulary,
    p.jvm_options, p.has_usage, p.has_snapshot, p.has_remembered_set, p.validates_references,
    p.has_verifier, p.clearing_collections, p.stale_roots, p.fixed_capacities, p.resident,
    p.history);
}
template <class Archive>
void fields(Archive& a, Vocabulary& v) {
  a(v.names, v.types, v.ways, v.root_kinds, v.knobs, v.actions, v.threads, v.phases, v.resizable,
    v.finalizable, v.weak_targets, v.weak);
  std::ranges::for_each(v.names, word_for);
}
template <class Archive>
void fields(Archive& a, Vocabulary::Knob& k) {
  a(k.word, k.values, k.least, k.most, k.only_at_start);
}
template <class Archive>
void fields(Archive& a, Policy& policy) {
  std::string preset(policy.preset);
  a(preset, policy.rules, policy.dialect, policy.jdk, policy.collector);
  if (preset != policy.preset) policy.preset = preset_named(preset).preset;
}
template <class Archive>
void fields(Archive& a, Scenario& scenario) {
  Settings& s = scenario.settings;
  a(s.policy, s.sizing, s.heap, s.tuning, s.resident, s.history, s.startup, scenario.variables,
    scenario.statements);
}
template <class Archive>
void fields(Archive& a, CheckRequest& r) {
  a(r.scenario, r.lenient, r.log_path, r.fuel, r.hasty, r.claims, r.runs);
  // So that the worker can name those that its subject lacks.
  std::vector<std::string> names = names_in(r.scenario);
  a(names);
  std::ranges::for_each(names, word_for);
}
template <class Archive>
void fields(Archive& a, SearchRequest& r) {
  a(r.source, r.first, r.count);
}
template <class Archive>
void fields(Archive& a, Violation& v) {
  a(v.rule, v.what, v.expected, v.actual, v.reasons, v.site.object, v.site.index, v.site.is_weak,
    v.frame, v.step, v.statement, v.output);
}
template <class Archive>
void fields(Archive& a, Reply& r) {
  Verdict& v = r.verdict;
  a(r.error, r.error_line, r.profile, v.violation, v.skipped, v.capacities, v.resident, v.history,
    v.footprint, v.work, v.unfinished);
}

// One message, being written or being read.
class Message {
 public:
  Message() = default;
  // Empty if the other end has gone.
  static std::optional<Message> receive(int socket);
  [[nodiscard]] bool send(int socket);

  // A value as bytes, for a message of someone who does not know its type.
  template <class T>
  static std::string pack(T value) {
    return std::move(Message()(value).bytes_);
  }
  template <class T>
  static T unpack(std::string bytes) {
    Message message;
    message.bytes_ = std::move(bytes);
    message.read_ = sizeof(std::size_t);
    T value{};
    message(value);
    return value;
  }

  [[nodiscard]] std::size_t size() const { return bytes_.size(); }

  template <class... Values>
  Message& operator()(Values&... values) {
    (transfer(values), ...);
    return *this;
  }

 private:
  void raw(void* data, std::size_t size);

  template <class T>
  void transfer(std::optional<T>& value) {
    bool present = value.has_value();
    transfer(present);
    if (present) transfer(value ? *value : value.emplace());
  }

  template <class T>
  void transfer(T& value) {
    if constexpr (requires { fields(*this, value); }) {
      fields(*this, value);
    } else if constexpr (std::is_trivially_copyable_v<T>) {
      raw(&value, sizeof value);
    } else {
      std::size_t size = value.size();
      transfer(size);
      value.resize(size);
      if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
        raw(value.data(), size * sizeof(typename T::value_type));
      } else {
        for (auto& item : value) transfer(item);
      }
    }
  }

  std::string bytes_ = std::string(sizeof(std::size_t), '\0');  // send() puts the length first
  std::optional<std::size_t> read_;  // how far, in a message that was received
};

}  // namespace tenure::protocol
