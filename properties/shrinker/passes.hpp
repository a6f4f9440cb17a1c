// The changes that the shrinker tries. A pass lists edits of one kind at one place, boldest first,
// and knows nothing of the others. An edit need not keep the scenario tidy, or even runnable.
#pragma once

#include <functional>
#include <vector>

#include "tenure/properties/shrinker/draft.hpp"

namespace tenure {

using Edit = std::function<void(Scenario&)>;
using Edits = std::vector<Edit>;
using Pass = Edits (*)(const Draft&, Stretch);

// deletions.cpp
Edits delete_stretch(const Draft& draft, Stretch stretch);
Edits delete_alike(const Draft& draft, Stretch whole);
Edits delete_and_make_up(const Draft& draft, Stretch statement);

// summaries.cpp
Edits fold_series(const Draft& draft, Stretch whole);
Edits fill_by_loop(const Draft& draft, Stretch statement);
Edits summarize(const Draft& draft, Stretch stretch);

// replacements.cpp
Edits replace_statement(const Draft& draft, Stretch statement);
Edits merge_variables(const Draft& draft, Stretch statement);

// numbers.cpp
Edits lower_numbers(const Draft& draft, Stretch statement);
Edits lower_together(const Draft& draft, Stretch statement);
Edits simplify_settings(const Draft& draft, Stretch whole);
Edits use_default_heap(const Draft& draft, Stretch whole);

// collections.cpp: a detour, which makes nothing simpler but may let statements go.
Edits ask_for_collections(const Draft& draft, Stretch whole);

}  // namespace tenure
