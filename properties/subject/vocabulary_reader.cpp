// Reads an adapter's lists of names.
#include <fmt/format.h>

#include <charconv>

#include "tenure/properties/subject/vocabulary.hpp"
#include "tenure/scenario/input_error.hpp"
#include "tenure/scenario/text/characters.hpp"

namespace tenure {
namespace {

class VocabularyReader {
 public:
  explicit VocabularyReader(const tenure_subject& subject) : subject_(subject) {}

  Vocabulary read() && {
    read_list(subject_.types, all_.types, "types", most_types, [&](const tenure_type& type) {
      require(type.kind <= TENURE_INSTANCE, "gives a type a `kind` that is no tenure_kind");
      return Vocabulary::Type{
          {}, static_cast<Kind>(type.kind), or_any(type.most_refs), or_any(type.most_bytes)};
    });
    read_list(subject_.ways, all_.ways, "ways", most_names, [&](const tenure_way& way) {
      require(way.indexes <= TENURE_LAST_INDEX, "gives a way `indexes` that are no tenure_indexes");
      return Vocabulary::Way{{},
                             sorts(or_any(way.holders), "holders"),
                             sorts(or_any(way.values), "values", TENURE_NULL_VALUE),
                             way.indexes};
    });
    read_list(subject_.root_kinds, all_.root_kinds, "root_kinds", most_names,
              [&](const tenure_root_kind& kind) {
                require(kind.discipline <= TENURE_SCOPED,
                        "gives a root a `discipline` that is no tenure_discipline");
                return Vocabulary::RootKind{{}, kind.discipline};
              });
    read_list(subject_.knobs, all_.knobs, "knobs", most_names,
              [&](const tenure_knob& knob) { return read_knob(knob); });
    read_list(
        subject_.actions, all_.actions, "actions", most_names, [&](const tenure_action& action) {
          return Vocabulary::Action{{}, action.objects != 0 ? sorts(action.objects, "objects") : 0};
        });
    read_names(subject_.threads, all_.threads, "threads", most_names);
    read_names(subject_.phases, all_.phases, "phases", most_phases);
    all_.resizable = sorts(or_any(subject_.resizable), "resizable");
    all_.finalizable = sorts(or_any(subject_.finalizable), "finalizable");
    all_.weak_targets = sorts(or_any(subject_.weak_targets), "weak_targets") | TENURE_NULL_VALUE;
    all_.weak = {{{.clearing = subject_.weak_root_clearing},
                  subject_.weak_values,
                  subject_.weak_keys,
                  subject_.weak_both}};
    for (tenure_weak_support& support : all_.weak) {
      require(support.clearing <= TENURE_LONG, "has a `clearing` that is no tenure_clearing");
      if (support.holders != 0) sorts(support.holders, "holders");
      support.most_entries = or_any(support.most_entries);
    }
    return std::move(all_);
  }

 private:
  static constexpr std::size_t most_types = 28;
  static constexpr std::size_t most_names = 256;

  // The set of all objects is also a count above every limit.
  static std::uint32_t or_any(std::uint32_t given) {
    return given != 0 ? given : TENURE_ANY_OBJECT;
  }

  void require(bool holds, std::string_view fault) const {
    if (!holds) throw InputError(fmt::format("subject {} {}", subject_.name, fault));
  }

  // What suits no object would never be tested.
  tenure_sorts sorts(tenure_sorts given, const char* member, tenure_sorts also = 0) const {
    const tenure_sorts existing = (TENURE_TYPE(all_.types.size()) - 1) | also;
    require((given & existing) != 0,
            fmt::format("gives `{}` no object that it can make: see TENURE_TYPE", member));
    return given;
  }

  Word read_name(std::string name) {
    std::ranges::replace_if(
        name, [](char each) { return each == ' ' || each == '-'; }, '_');
    const auto fits = [](char each) {
      return text::is_letter(each) || text::is_digit(each) || each == '_';
    };
    require(
        !name.empty() && !text::is_digit(name[0]) && std::ranges::all_of(name, fits),
        fmt::format("has the name '{}': use letters, digits and underscores, and no digit first",
                    text::harmless(name)));
    all_.names.push_back(name);
    return word_for(name);
  }

  static const char* name_in(const char* name) { return name; }
  static const char* name_in(const auto& row) { return row.name; }

  template <class Given, class Row, class Read>
  void read_list(const Given* given, std::vector<Row>& rows, const char* list, std::size_t most,
                 Read read_row) {
    for (; given != nullptr && name_in(*given) != nullptr; ++given) {
      require(rows.size() < most,
              fmt::format("has over {} `{}`: end the list with a NULL name", most, list));
      Row row = read_row(*given);
      row.word = read_name(name_in(*given));
      require(row_for(rows, row.word) == nullptr,
              fmt::format("has {} twice in `{}`", name_of(row.word), list));
      rows.push_back(std::move(row));
    }
  }

  void read_names(const char* const* given, std::vector<Vocabulary::Name>& rows, const char* list,
                  std::size_t most) {
    read_list(given, rows, list, most, [](const char* /*name*/) { return Vocabulary::Name{}; });
  }

  Vocabulary::Value read_value(std::string_view name) {
    std::uint32_t number = 0;
    const char* const end = name.data() + name.size();
    const auto [stop, error] = std::from_chars(name.data(), end, number);
    if (error == std::errc() && stop == end) return {no_word, number};
    return {read_name(std::string(name)), 0};
  }

  Vocabulary::Knob read_knob(const tenure_knob& given) {
    Vocabulary::Knob knob{
        .least = given.least, .most = given.most, .only_at_start = given.only_at_start};
    for (const auto* value = given.values; value != nullptr && *value != nullptr; ++value) {
      require(knob.values.size() < most_names,
              fmt::format("has over {} values for a knob: end them with NULL", most_names));
      const Vocabulary::Value read = read_value(*value);
      require(std::ranges::count(knob.values, read) == 0,
              fmt::format("has the value {} twice for a knob", text::harmless(*value)));
      knob.values.push_back(read);
    }
    require(!knob.values.empty() || knob.least < knob.most,
            fmt::format("gives the knob {} neither `values` nor a `least` below its `most`",
                        text::harmless(given.name)));
    return knob;
  }

  const tenure_subject& subject_;
  Vocabulary all_;
};

}  // namespace

Vocabulary vocabulary_of(const tenure_subject& subject) { return VocabularyReader(subject).read(); }

}  // namespace tenure
