// A collector that takes every liberty that the interface allows, at random: it collects inside any
// call that may, before or after the call's own work, keeps garbage, moves everything, and runs
// finalizers late. An oracle that demands too much fails on it. A quirk makes it wrong in one way.
#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "tenure/subject.h"

namespace wayward {

inline std::string quirks;
inline bool has(const char* quirk) { return quirks.find(quirk) != std::string::npos; }

struct Pair {
  tenure_ref key = 0;
  tenure_ref value = 0;
};

struct Node {
  std::vector<tenure_ref> refs;
  std::vector<std::byte> bytes;
  tenure_weakness weakness = TENURE_STRONG;
  std::vector<Pair> entries;
  std::optional<std::uint64_t> token;
  bool pinned = false;
  bool marked = false;
  tenure_ref moved = 0;
};

class Heap {
 public:
  explicit Heap(const tenure_config& config) : config_(config), roots(config.roots) {
    weak_roots.entries.resize(config.roots);
  }

  // Runs a call's work on its arguments, which survive what is collected before and after it.
  template <class Work>
  tenure_ref call(std::vector<tenure_ref> arguments, bool may_fail, Work work) {
    const std::size_t base = held_.size();
    held_.insert(held_.end(), arguments.begin(), arguments.end());
    held_.push_back(0);
    if (countdown && (*countdown)-- == 0) {
      countdown.reset();
      collect(false);
      spoil_if("unready");
    }
    if (nodes.size() > (has("late") ? 4 : 2) * left_ + 8) collect(false);
    perhaps_collect();
    const auto is_granted = [&] { return config_.may_allocate(config_.host); };
    if (!may_fail || is_granted() || (collect(true), is_granted()) || has("failure-has-effect")) {
      const bool fails = may_fail && has("failure-has-effect") && !is_granted();
      const tenure_ref result =
          work(std::vector(held_.begin() + static_cast<std::ptrdiff_t>(base), held_.end()));
      held_.back() = fails ? 0 : result;
      perhaps_collect();
    }
    const tenure_ref result = held_.back();
    held_.resize(base);
    return result;
  }

  tenure_ref make(const tenure_request& request) {
    nodes[++last_] = {std::vector<tenure_ref>(request.shape.refs),
                      std::vector<std::byte>(request.shape.bytes), request.weakness,
                      std::vector<Pair>(request.entries)};
    stale_.push_front(last_);
    stale_.resize(has("hoards") ? 3 : (has("conservative") ? 2 : 0));
    return last_;
  }

  void collect(bool exactly) {
    ++(exactly ? fulls : minors);
    for (auto& [ref, node] : nodes) node.marked = false;
    for_each_root([&](tenure_ref ref) { mark(ref); });
    for (auto& [ref, node] : nodes) {
      if (node.pinned || (!exactly && random_() % 4 == 0)) mark(ref);
    }
    converge();
    clear_weak([](tenure_weakness weakness) { return is_short(weakness); });
    queue_finalizers();
    converge();
    clear_weak([](tenure_weakness /*weakness*/) { return true; });
    std::erase_if(nodes, [](const auto& each) { return !each.second.marked; });
    move();
    left_ = nodes.size();
    is_marking = false;
    if (random_() % 2 == 0) run_finalizers();
  }

  void run_finalizers() {
    while (!waiting_.empty()) {
      const auto [object, token] = waiting_.front();
      waiting_.pop_front();
      held_.push_back(object);
      const bool was_finalizing = std::exchange(is_finalizing, true);
      config_.finalize(config_.host, token, has("tokens") ? 0 : object);
      is_finalizing = was_finalizing;
      held_.pop_back();
    }
  }

  // Only the verifier sees this.
  void spoil_if(const char* quirk) { complaint = has(quirk) ? quirk : complaint; }

 private:
  static bool is_short(tenure_weakness weakness) {
    const bool declared =
        weakness == TENURE_WEAK_VALUES || (weakness == TENURE_WEAK_BOTH && has("ordered"));
    return has("long-is-short") || (declared && !has("short-is-long"));
  }

  void perhaps_collect() {
    if (has("late")) return;
    if (random_() % (eagerness + nodes.size() / 8) == 0) collect(random_() % 4 == 0);
  }

  template <class Visit>
  void for_each_root(Visit visit) {
    for (tenure_ref& ref : roots) visit(ref);
    for (tenure_ref& ref : held_) visit(ref);
    for (tenure_ref& ref : stale_) visit(ref);
    for (auto& [token, ref] : registered) visit(ref);
    for (auto& [ref, token] : waiting_) visit(ref);
  }

  bool is_marked(tenure_ref ref) { return ref == 0 || nodes.at(ref).marked; }

  void mark(tenure_ref first) {
    for (std::vector pending{first}; !pending.empty();) {
      const tenure_ref ref = pending.back();
      pending.pop_back();
      if (is_marked(ref)) continue;
      Node& node = nodes.at(ref);
      node.marked = true;
      pending.insert(pending.end(), node.refs.begin(), node.refs.end());
    }
  }

  // Marks the values of ephemerons.
  void converge() {
    for (bool again = true; std::exchange(again, false);) {
      for (auto& [ref, node] : nodes) {
        if (!node.marked || node.weakness != TENURE_WEAK_KEYS) continue;
        for (const Pair& entry : node.entries) {
          if (is_marked(entry.value) || (!is_marked(entry.key) && !has("values-are-strong")))
            continue;
          mark(entry.value);
          again = !has("one-pass");
        }
      }
    }
  }

  template <class Applies>
  void clear_weak(Applies applies) {
    const auto clear = [&](Node& node) {
      for (Pair& entry : node.entries) {
        const bool stays = is_marked(entry.key) && is_marked(entry.value);
        if (applies(node.weakness) && (!stays || (has("clears-live") && random_() % 8 == 0)))
          entry = {};
      }
    };
    clear(weak_roots);
    for (auto& [ref, node] : nodes) clear(node);
  }

  void queue_finalizers() {
    std::vector<tenure_ref> dead;
    for (auto& [ref, node] : nodes) {
      if (node.token && (!node.marked || (has("finalizes-live") && random_() % 8 == 0)))
        dead.push_back(ref);
    }
    for (const tenure_ref ref : has("ordered") ? dead : std::vector<tenure_ref>()) {
      for (const tenure_ref child : nodes.at(ref).refs) mark(child);
    }
    for (const tenure_ref ref : dead) {
      Node& node = nodes.at(ref);
      if ((has("ordered") && node.marked) || (has("skips-second") && waiting_.size() == 1))
        continue;
      waiting_.emplace_back(ref, node.token.value_or(0));
      if (!has("finalizes-twice")) node.token.reset();
    }
    std::ranges::for_each(dead, [&](tenure_ref ref) { mark(ref); });
  }

  void move() {
    for (auto& [ref, node] : nodes) node.moved = node.pinned && !has("pin-moves") ? ref : ++last_;
    for (auto& [ref, node] : nodes) {
      if (has("payload-moves")) node.bytes = std::vector(node.bytes);
    }
    const auto forward = [&](tenure_ref& ref) { ref = ref != 0 ? nodes.at(ref).moved : 0; };
    const auto forward_all = [&](Node& node) {
      std::ranges::for_each(node.refs, forward);
      for (Pair& entry : node.entries) {
        forward(entry.key);
        forward(entry.value);
      }
    };
    for_each_root(forward);
    forward_all(weak_roots);
    for (auto& [ref, node] : nodes) forward_all(node);
    for (auto& [ref, node] : std::exchange(nodes, {})) nodes[node.moved] = std::move(node);
  }

  const tenure_config& config_;
  std::minstd_rand random_{config_.eden_bytes};
  tenure_ref last_ = 0;
  std::vector<tenure_ref> held_;
  std::deque<tenure_ref> stale_;  // the newest objects, as if they were still on a stack
  std::size_t left_ = 0;          // objects, by the last collection
  std::deque<std::pair<tenure_ref, std::uint64_t>> waiting_;

 public:
  std::map<tenure_ref, Node> nodes;
  std::vector<tenure_ref> roots;
  Node weak_roots{.weakness = TENURE_WEAK_VALUES};
  std::map<std::uintptr_t, tenure_ref> registered;
  std::uintptr_t tokens = 0;
  std::uint32_t eagerness = 16;  // it collects in about one call of this many
  std::uint64_t minors = 0;
  std::uint64_t fulls = 0;
  std::uint64_t requests = 0;              // for a full collection
  std::optional<std::uint32_t> countdown;  // of calls, to a collection
  bool is_marking = false;                 // or so it says
  bool is_finalizing = false;
  const char* complaint = nullptr;
};

}  // namespace wayward
