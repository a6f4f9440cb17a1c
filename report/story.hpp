// What `tenure run` says.
#pragma once

#include <functional>

#include "tenure/report/playback.hpp"
#include "tenure/report/words.hpp"

namespace tenure::report {

// Gets the lines as they come.
using Listener = std::function<void(const Lines&)>;

// Each returns what play() does. The first two are of bounded length, unless `all` is set.

// The eventful steps, and then the totals.
std::optional<Violation> tell_story(const Playback& playback, bool all, const Listener& listen);

// The life of one object: the last that a variable held, or "#7". Throws InputError.
std::optional<Violation> tell_life(const Playback& playback, const std::string& name, bool all,
                                   const Listener& listen);

// The whole observation log, line by line.
std::optional<Violation> tell_log(const Playback& playback,
                                  const std::function<void(std::string_view)>& listen);

}  // namespace tenure::report
