// From the addresses on a board to the subject's functions, files and lines, through addr2line.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "tenure/properties/worker/board.hpp"
#include "tenure/properties/worker/subjects.hpp"

namespace tenure {

struct Frame {
  std::string function;  // with no symbols, "libmine.so+0x1130"
  std::string source;    // "gc.c:12", or empty with no debug information
  std::string whole;     // "gc::Marker<(Mode)1>::operator()", where `function` ends at the bracket
  bool inlined = false;  // into the next frame
  bool running = false;  // it is part of the innermost call, and so was not waiting for another
};

bool is_system_library(std::string_view path);

// Innermost first, without the frames of the harness, the sanitizers and the standard libraries.
std::vector<Frame> subject_frames(const Stack& stack, const Board& board, const SubjectSpec& spec);

// "in mark". A helper that only waits or gives up says too little: "in spin_lock from mark".
std::string place_of(const std::vector<Frame>& frames, std::string Frame::*name = &Frame::function);

// In lower case: "spin" and "lock" for SpinLock and for spin_lock.
std::set<std::string> words_in(std::string_view text);

}  // namespace tenure
