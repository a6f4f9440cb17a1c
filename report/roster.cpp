#include "tenure/report/roster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace tenure::report {

void Roster::add(Tone tone, std::string_view label, int kind, ObjectId id,
                 const std::function<std::string()>& remark) {
  if (detail_.only != null_object && id != detail_.only) return;
  auto group = std::ranges::lower_bound(groups_, kind, {}, &Group::kind);
  if (group == groups_.end() || group->kind != kind)
    group = groups_.insert(group, {tone, label, kind});
  ++group->objects;
  group->bytes += moment_.graph[id].size;

  const std::size_t place = names_.is_held(id) ? group->held_rows++ : group->rows.size();
  if (place >= detail_.most_objects) return;
  group->rows.insert(group->rows.begin() + static_cast<std::ptrdiff_t>(place),
                     {names_[id], title_of(moment_.graph[id].shape), remark()});
  if (group->rows.size() > detail_.most_objects) group->rows.pop_back();
}

void Roster::write(Lines& lines) const {
  std::size_t name_width = 0;
  std::size_t shape_width = 0;
  for (const Group& group : groups_) {
    for (const Row& row : group.rows) {
      name_width = std::max(name_width, row.name.size());
      shape_width = std::max(shape_width, row.shape.size());
    }
  }
  for (const Group& group : groups_) {
    std::string label(group.label);
    for (const Row& row : group.rows) {
      std::string text =
          fmt::format("{:{}}  {:{}}  {}", row.name, name_width, row.shape, shape_width, row.remark);
      text.erase(text.find_last_not_of(' ') + 1);
      lines.push_back({group.tone, 2, std::exchange(label, ""), std::move(text)});
    }
    if (group.objects == group.rows.size()) continue;
    std::string rest = fmt::format("and {} more", grouped(group.objects - group.rows.size()));
    if (moment_.insight() != Insight::objects)
      rest += fmt::format("; the {} take {}", grouped(group.objects), exact(group.bytes));
    lines.push_back({group.tone, 2, label, std::move(rest)});
  }
}

}  // namespace tenure::report
