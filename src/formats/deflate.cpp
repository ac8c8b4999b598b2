// The residuals of rough ground are noise: a search for repeats takes nine tenths of a compressor's time and finds next
// to nothing. They get a Huffman code alone, with runs for level ground. Those that do repeat go to ISA-L.
#include "formats/deflate.h"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>

#include "core/error.h"

namespace esker {
namespace {

static_assert(std::endian::native == std::endian::little);

using Byte = std::uint8_t;
using Bytes = std::span<const Byte>;

constexpr Index kGroup = 16;        // Bytes are taken in groups, as literals or as part of a run.
constexpr Index kLongestRun = 256;  // The most whole groups that one of deflate's matches can hold.
constexpr int kSymbols = 285;       // The literals, the end of a block, and lengths up to kLongestRun.
constexpr int kEndOfBlock = 256;
constexpr int kLongestCode = 14;  // Four fit in a word, beside a byte's odd bits.

using Counts = std::array<std::uint32_t, kSymbols>;

struct Code {
  std::uint32_t bits = 0;
  std::uint32_t length = 0;
};

std::uint64_t word_at(const Byte* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// How many bytes from `at` only repeat the one before them.
Index run_at(Bytes in, Index at) {
  if (at == 0) return 0;
  const auto repeats = [&](Index i) { return word_at(&in[i]) == word_at(&in[i - 1]); };
  const Index end = std::min(at + kLongestRun, std::ssize(in));
  Index i = at;
  while (i + kGroup <= end && repeats(i) && repeats(i + kGroup / 2)) i += kGroup;
  return i - at;
}

// RFC 1951, 3.2.5, for lengths of 11 to 257: the symbol, and the bits that follow it.
std::pair<int, Code> length_symbol(Index length) {
  const auto above_least = std::uint32_t(length - 3);
  const std::uint32_t extra = std::bit_width(above_least) - 3;
  return {int(257 + 4 * extra + (above_least >> extra)), {above_least & ((1U << extra) - 1), extra}};
}

struct Histogram {
  Counts counts{};
  Index literals = 0;
  Index repeated = 0;  // Literals that begin a string seen shortly before.
};

// Looks at stretches that are spread over the input, at a step that no row's length is likely to divide.
Histogram histogram_of(Bytes in) {
  constexpr Index kStretch = 64 * kGroup;
  constexpr int kHashBits = 12;
  const Index step = std::ssize(in) < 32 * kStretch ? kStretch : 19 * kStretch + 5 * kGroup;
  std::array<std::uint64_t, 1 << kHashBits> seen{};
  Histogram histogram;
  for (Index start = 0; start < std::ssize(in); start += step) {
    const Index end = std::min(start + kStretch, std::ssize(in) - 2 * kGroup);
    for (Index at = start; at < end;) {
      if (const Index run = run_at(in, at); run > 0) {
        ++histogram.counts[length_symbol(run).first];
        at += run;
        continue;
      }
      for (Index i = at; i < at + kGroup; ++i) ++histogram.counts[in[i]];
      for (Index i = at; i < at + kGroup; i += 2) {
        const std::uint64_t word = word_at(&in[i]);
        std::uint64_t& slot = seen[word * 0x9E3779B97F4A7C15 >> (64 - kHashBits)];
        histogram.repeated += slot == word ? 2 : 0;
        slot = word;
      }
      histogram.literals += kGroup;
      at += kGroup;
    }
  }
  return histogram;
}

// Huffman's lengths, by two queues (van Leeuwen 1976). Every symbol gets one, since the counts are of a sample. Rare
// symbols are taken for commoner ones until no code is too long.
Counts code_lengths(const Counts& counts) {
  constexpr int kNodes = 2 * kSymbols - 1;
  std::array<int, kSymbols> order{};
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int symbol) { return std::pair(counts[symbol], symbol); });
  const std::uint32_t total = std::accumulate(counts.begin(), counts.end(), 0U);
  for (std::uint32_t least = (total >> kLongestCode) + 1;; least *= 2) {
    std::array<std::uint32_t, kNodes> weight{}, parent{}, depth{};
    for (int i = 0; i < kSymbols; ++i) weight[i] = std::max(counts[order[i]], least);
    for (int leaf = 0, branch = kSymbols, node = kSymbols; node < kNodes; ++node) {
      for (int side = 0; side < 2; ++side) {
        const int child = leaf < kSymbols && (branch == node || weight[leaf] <= weight[branch]) ? leaf++ : branch++;
        weight[node] += weight[child];
        parent[child] = node;
      }
    }
    for (int node = kNodes - 2; node >= 0; --node) depth[node] = depth[parent[node]] + 1;
    if (std::ranges::max(depth) > kLongestCode) continue;
    Counts lengths{};
    for (int i = 0; i < kSymbols; ++i) lengths[order[i]] = depth[i];
    return lengths;
  }
}

// Deflate packs a Huffman code from its highest bit, and all else from the lowest.
Code reversed(std::uint32_t bits, std::uint32_t length) {
  Code code{0, length};
  for (std::uint32_t i = 0; i < length; ++i) code.bits |= (bits >> i & 1) << (length - 1 - i);
  return code;
}

// RFC 1951, 3.2.2.
std::array<Code, kSymbols> canonical_codes(const Counts& lengths) {
  std::array<std::uint32_t, kLongestCode + 2> next{};
  for (const std::uint32_t length : lengths) ++next[length + 1];
  for (int length = 1; length <= kLongestCode; ++length) next[length] = 2 * (next[length] + next[length - 1]);
  std::array<Code, kSymbols> codes;
  for (int symbol = 0; symbol < kSymbols; ++symbol) codes[symbol] = reversed(next[lengths[symbol]]++, lengths[symbol]);
  return codes;
}

struct BitWriter {
  Byte* next;
  std::uint64_t pending = 0;
  std::uint32_t count = 0;

  // At most 56 bits. It stores a whole word each time.
  void put(std::uint64_t bits, std::uint32_t length) {
    pending |= bits << count;
    count += length;
    std::memcpy(next, &pending, sizeof pending);
    next += count / 8;
    pending >>= count & ~7U;
    count &= 7;
  }
  void put(Code code) { put(code.bits, code.length); }
};

// RFC 1951, 3.2.7. The code lengths are each sent in four bits, and the code for distances has two of one bit.
BitWriter begin_block(const Counts& lengths, Byte* out) {
  BitWriter writer{out};
  writer.put(0b100, 3);
  writer.put(kSymbols - 257, 5);
  writer.put(2 - 1, 5);
  writer.put(19 - 4, 4);
  for (int i = 0; i < 19; ++i) writer.put(i < 3 ? 0 : 4, 3);  // The first three stand for repeats.
  for (const std::uint32_t length : lengths) writer.put(reversed(length, 4));
  for (int distance = 1; distance <= 2; ++distance) writer.put(reversed(1, 4));
  return writer;
}

Index deflate_noise(Bytes in, const Counts& lengths, Byte* out) {
  const std::array<Code, kSymbols> codes = canonical_codes(lengths);
  BitWriter writer = begin_block(lengths, out);
  Index at = 0;
  while (at + kGroup <= std::ssize(in)) {
    if (const Index run = run_at(in, at); run > 0) {
      const auto [symbol, extra] = length_symbol(run);
      writer.put(codes[symbol]);
      writer.put(extra.bits, extra.length + 1);  // Then a zero: the distance 1.
      at += run;
      continue;
    }
    for (Index i = at; i < at + kGroup; i += 4) {
      const Code &a = codes[in[i]], &b = codes[in[i + 1]], &c = codes[in[i + 2]], &d = codes[in[i + 3]];
      const std::uint64_t first = a.bits | b.bits << a.length;
      const std::uint64_t second = c.bits | d.bits << c.length;
      writer.put(first | second << (a.length + b.length), a.length + b.length + c.length + d.length);
    }
    at += kGroup;
  }
  for (const Byte byte : in.subspan(at)) writer.put(codes[byte]);
  writer.put(codes[kEndOfBlock]);
  writer.put(0, 3);  // An empty stored block, which ends on a whole byte.
  writer.put(0, (8 - writer.count) % 8);
  writer.put(0xFFFF0000, 32);
  return writer.next - out;
}

Index deflate_repeats(Bytes in, Byte* out, std::vector<Byte>& workspace) {
  workspace.assign(ISAL_DEF_LVL2_DEFAULT, 0);  // What either held before could sway the bytes.
  isal_zstream stream{};
  isal_deflate_stateless_init(&stream);
  stream.level = 2;
  stream.level_buf = workspace.data();
  stream.level_buf_size = workspace.size();
  stream.flush = FULL_FLUSH;
  stream.next_in = const_cast<Byte*>(in.data());  // It only reads.
  stream.avail_in = in.size();
  stream.next_out = out;
  stream.avail_out = deflate_room(std::ssize(in));
  if (isal_deflate_stateless(&stream) != COMP_OK) throw SystemError("ISA-L failed to compress");
  return stream.total_out;
}

}  // namespace

Index deflate_room(Index size) { return size * kLongestCode / 8 + 2 * Index(ISAL_DEF_MAX_HDR_SIZE); }

Index deflate_residuals(Bytes in, double worth_searching, Byte* out, std::vector<Byte>& workspace) {
  const Histogram histogram = histogram_of(in);
  if (double(histogram.repeated) >= worth_searching * double(histogram.literals))
    return deflate_repeats(in, out, workspace);
  return deflate_noise(in, code_lengths(histogram.counts), out);
}

}  // namespace esker
