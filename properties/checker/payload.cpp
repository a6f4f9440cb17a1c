#include "tenure/properties/checker/payload.hpp"

#include <algorithm>
#include <cstring>

namespace tenure {
namespace {

// Sixteen bytes at a time.
using Block = std::uint64_t __attribute__((vector_size(16)));

// No two blocks of an object, or of two objects, are alike. One word in each is a small number,
// which a collector that mistakes data for compressed references will want to follow.
class Pattern {
 public:
  explicit Pattern(model::ObjectNumber number, std::size_t first_block = 0)
      : state_(Block{0x9e3779b97f4a7c15, 0xd1b54a32d192ed03} * number + stride * first_block) {}

  Block next() {
    state_ += stride;
    return state_ & Block{~std::uint64_t{0}, 0xffffffff000001ff};
  }

 private:
  static constexpr Block stride{0x2545f4914f6cdd1d, 0xaf251af3b0f025b5};
  Block state_;
};

Block block_at(const std::byte* bytes) {
  Block block;
  std::memcpy(&block, bytes, sizeof block);
  return block;
}

template <class NextBlock>
bool matches(std::span<const std::byte> payload, NextBlock next) {
  Block differences{};
  std::size_t offset = 0;
  for (; offset + sizeof(Block) <= payload.size(); offset += sizeof(Block)) {
    differences |= block_at(&payload[offset]) ^ next();
  }
  const Block last = next();
  const auto* expected = reinterpret_cast<const std::byte*>(&last);
  std::byte tail{};
  for (; offset < payload.size(); ++offset) tail |= payload[offset] ^ *expected++;
  return (differences[0] | differences[1]) == 0 && tail == std::byte{};
}

}  // namespace

void write_payload(std::span<std::byte> payload, model::ObjectNumber number) {
  Pattern pattern(number);
  std::size_t offset = 0;
  for (; offset + sizeof(Block) <= payload.size(); offset += sizeof(Block)) {
    const Block block = pattern.next();
    std::memcpy(&payload[offset], &block, sizeof block);
  }
  const Block last = pattern.next();
  std::memcpy(payload.data() + offset, &last, payload.size() - offset);
}

std::byte payload_byte(model::ObjectNumber number, std::size_t offset) {
  const Block block = Pattern(number, offset / sizeof(Block)).next();
  return reinterpret_cast<const std::byte*>(&block)[offset % sizeof(Block)];
}

std::optional<std::size_t> first_wrong_byte(std::span<const std::byte> payload,
                                            model::ObjectNumber number) {
  if (matches(payload, [pattern = Pattern(number)]() mutable { return pattern.next(); })) {
    return std::nullopt;
  }
  std::size_t offset = 0;
  while (offset + 1 < payload.size() && payload[offset] == payload_byte(number, offset)) ++offset;
  return offset;
}

std::optional<std::size_t> first_nonzero_byte(std::span<const std::byte> payload) {
  if (matches(payload, [] { return Block{}; })) return std::nullopt;
  return std::ranges::find_if(payload, [](std::byte each) { return each != std::byte{}; }) -
         payload.begin();
}

}  // namespace tenure
