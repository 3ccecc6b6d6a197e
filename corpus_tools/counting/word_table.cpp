#include "corpus_tools/counting/word_table.hpp"

#include <algorithm>
#include <array>
#include <future>
#include <numeric>

#include "core/parallel.hpp"
#include "corpus_tools/tokenizer.hpp"

namespace shardvec {
namespace {

constexpr uint32_t kFree = 0;
constexpr uint32_t kClaimed = 1;
constexpr uint32_t kFirstId = 2;
constexpr uint32_t kLongFlag = 1U << 31;  // on the ids of sorted entries
constexpr size_t kInlineBytes = 12;
constexpr size_t kPrefetchDistance = 24;
constexpr unsigned kMaxSlotBits = 31;

static_assert(kInlineBytes <= kTokenPadding && Tokenizer::kBatchTokens <= WordTable::kMaxBatch);

template <class T>
T load(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

struct InlineMask {
  uint64_t head;
  uint32_t tail;
};

constexpr auto kInlineMasks = [] {
  std::array<InlineMask, kInlineBytes + 1> masks{};
  for (size_t size = 1; size <= kInlineBytes; ++size) {
    masks[size] = size <= 8 ? InlineMask{UINT64_MAX >> (64 - 8 * size), 0}
                            : InlineMask{UINT64_MAX, UINT32_MAX >> (96 - 8 * size)};
  }
  return masks;
}();

bool is_long(uint64_t head) { return (head & 0xff) == 0; }

size_t inline_size(uint64_t head, uint32_t tail) {
  return static_cast<size_t>((tail != 0 ? 64 + 32 - std::countl_zero(tail) : 64 - std::countl_zero(head)) + 7) / 8;
}

// The top bits of the hash, so that growing keeps the order of the slots, and early words keep their home slots.
uint32_t home_of(uint64_t head, uint32_t tail, unsigned slot_bits) {
  const uint64_t mixed = (head ^ (head >> 29)) * 0x9e3779b97f4a7c15 + tail;
  return static_cast<uint32_t>(((mixed ^ (mixed >> 32)) * 0xbf58476d1ce4e5b9) >> (64 - slot_bits));
}

}  // namespace

WordTable::WordTable(uint64_t memory_bytes, unsigned threads)
    : memory_bytes_(memory_bytes),
      threads_(threads),
      slack_words_(threads * kMaxBatch),
      letter_limit_(std::min<uint64_t>(memory_bytes / 3, 1 << 30)),
      slot_bits_(std::max(16U, static_cast<unsigned>(std::bit_width(4 * slack_words_)))),
      letters_(letter_limit_ + slack_words_ * (kMaxWordBytes + sizeof(uint16_t))) {
  clear();
}

void WordTable::clear() {
  slots_ = {};
  counts_ = {};
  slots_ = PageBuffer(sizeof(Slot) << slot_bits_);
  counts_ = PageBuffer(sizeof(uint64_t) << (slot_bits_ - 1));
  size_ = 0;
  letters_used_ = 1;  // so that no long word has the tail of 0 that its key has
  const std::array<char, 2 + kTokenPadding> marks = {kSentenceMark, kDocumentMark};
  std::array<Symbol, 2> ids{};
  find_or_add(std::array{std::string_view(marks.data(), 1), std::string_view(marks.data() + 1, 1)}, ids.data());
}

bool WordTable::has_room() const {
  return size_.load(std::memory_order_relaxed) + slack_words_ <= size_t{1} << (slot_bits_ - 1) &&
         letters_used_.load(std::memory_order_relaxed) <= letter_limit_;
}

std::string_view WordTable::long_word(uint32_t offset) const {
  const char* const entry = reinterpret_cast<const char*>(letters_.data()) + offset;
  return {entry + sizeof(uint16_t), load<uint16_t>(entry)};
}

inline WordTable::Key WordTable::key_of(std::string_view word) const {
  uint64_t head = 0;
  uint32_t tail = 0;
  if (word.size() <= kInlineBytes) [[likely]] {
    head = load<uint64_t>(word.data()) & kInlineMasks[word.size()].head;
    tail = load<uint32_t>(word.data() + sizeof head) & kInlineMasks[word.size()].tail;
  } else {
    head = checksum(word) << 8;
  }
  return {head, tail, home_of(head, tail, slot_bits_)};
}

Symbol WordTable::search(std::string_view word, const Key& key) {
  for (size_t index = key.home;; index = (index + 1) & ((size_t{1} << slot_bits_) - 1)) {
    Slot& slot = slots()[index];
    const std::atomic_ref<uint32_t> shared_state(slot.state);
    uint32_t state = shared_state.load(std::memory_order_acquire);
    if (state == kFree && shared_state.compare_exchange_strong(state, kClaimed, std::memory_order_acquire)) {
      slot.head = key.head;
      slot.tail = key.tail;
      if (is_long(key.head)) {
        const auto size = static_cast<uint16_t>(word.size());
        slot.tail = letters_used_.fetch_add(static_cast<uint32_t>(sizeof size + size), std::memory_order_relaxed);
        std::memcpy(letters_.data() + slot.tail, &size, sizeof size);
        std::memcpy(letters_.data() + slot.tail + sizeof size, word.data(), size);
      }
      const Symbol id = size_.fetch_add(1, std::memory_order_relaxed);
      shared_state.store(kFirstId + id, std::memory_order_release);
      return id;
    }
    while (state == kClaimed) state = shared_state.load(std::memory_order_acquire);
    if (slot.head == key.head && (is_long(key.head) ? long_word(slot.tail) == word : slot.tail == key.tail)) {
      return state - kFirstId;
    }
  }
}

void WordTable::find_or_add(std::span<const std::string_view> words, Symbol* ids) {
  // All keys come first, so that each slot can be fetched from memory well before it is needed.
  std::array<Key, kMaxBatch + kPrefetchDistance> keys;
  Slot* const table = slots();
  for (size_t at = 0; at < words.size(); ++at) keys[at] = key_of(words[at]);
  std::fill_n(keys.begin() + std::ssize(words), kPrefetchDistance, Key{});
  for (size_t at = 0; at < kPrefetchDistance; ++at) __builtin_prefetch(table + keys[at].home);
  for (size_t at = 0; at < words.size(); ++at) {
    __builtin_prefetch(table + keys[at + kPrefetchDistance].home);
    const Key& key = keys[at];
    Slot& slot = table[key.home];
    const uint32_t state = std::atomic_ref(slot.state).load(std::memory_order_acquire);
    if (state >= kFirstId && slot.head == key.head && slot.tail == key.tail) [[likely]] {
      ids[at] = state - kFirstId;
    } else {
      ids[at] = search(words[at], key);
    }
  }
}

std::optional<Symbol> WordTable::id_in(size_t slot) const {
  const uint32_t state = slots()[slot].state;
  return state >= kFirstId + kFirstWord ? std::optional(state - kFirstId) : std::nullopt;
}

std::string_view WordTable::word_in(size_t slot) const {
  const Slot& entry = slots()[slot];
  if (is_long(entry.head)) return long_word(entry.tail);
  return {reinterpret_cast<const char*>(&entry), inline_size(entry.head, entry.tail)};
}

bool WordTable::can_spare(uint64_t bytes_for_word) const {
  return slots_.size() + counts_.size() + uint64_t{2} * letters_used_ + bytes_for_word * size_ <= memory_bytes_;
}

bool WordTable::grow() {
  // The old table and the new one are held at once, and then the new one with its letters.
  const auto fits = [&](unsigned bits) {
    const uint64_t table_bytes = (sizeof(Slot) + sizeof(uint64_t) / 2) << bits;
    return bits <= kMaxSlotBits &&
           table_bytes + std::max<uint64_t>(slots_.size() + counts_.size() + letters_used_, letter_limit_) <=
               memory_bytes_;
  };
  const unsigned bits = slot_bits_ + (slot_bits_ < 20 && fits(slot_bits_ + 2) ? 2 : 1);
  if (letters_used_ > letter_limit_ || !fits(bits)) return false;

  const std::span<const Slot> old_slots(slots(), slot_count());
  const std::span<const uint64_t> old_counts(counts(), size_);
  const PageBuffer counts_held = std::exchange(counts_, PageBuffer(sizeof(uint64_t) << (bits - 1)));
  const PageBuffer slots_held = std::exchange(slots_, PageBuffer(sizeof(Slot) << bits));
  slot_bits_ = bits;
  // The other threads of the team are asleep at a lock, so new ones take their CPUs.
  const size_t parts = std::clamp<size_t>(old_slots.size() >> 16, 1, threads_);
  const auto move_part = [&](size_t part) {
    const auto share = [&](auto all) {
      return std::span(all.data() + all.size() * part / parts, all.data() + all.size() * (part + 1) / parts);
    };
    std::ranges::copy(share(old_counts), counts() + old_counts.size() * part / parts);
    move_in(share(old_slots));
  };
  std::vector<std::future<void>> helpers;
  for (size_t part = 1; part < parts; ++part) helpers.push_back(std::async(move_part, part));
  move_part(0);
  for (std::future<void>& helper : helpers) helper.get();
  return true;
}

void WordTable::move_in(std::span<const Slot> entries) {
  for (const Slot& entry : entries) {
    if (entry.state == kFree) continue;
    for (size_t index = home_of(entry.head, is_long(entry.head) ? 0 : entry.tail, slot_bits_);; ++index) {
      Slot& slot = slots()[index & (slot_count() - 1)];
      uint32_t state = kFree;
      if (!std::atomic_ref(slot.state).compare_exchange_strong(state, entry.state, std::memory_order_relaxed)) continue;
      slot.head = entry.head;
      slot.tail = entry.tail;
      break;
    }
  }
}

// In a sorted entry, `head` is the first eight letters as a big-endian number, and `state` is the id and kLongFlag.
std::string_view WordTable::sorted_word(const Slot& entry, std::span<char, kInlineBytes> buffer) const {
  if ((entry.state & kLongFlag) != 0) return long_word(entry.tail);
  const uint64_t head = __builtin_bswap64(entry.head);
  std::memcpy(buffer.data(), &head, sizeof head);
  std::memcpy(buffer.data() + sizeof head, &entry.tail, sizeof entry.tail);
  return {buffer.data(), inline_size(head, entry.tail)};
}

// Needs no memory of its own: the table is at most half full, so its entries move to one half and are dealt by their
// first two letters into the other.
std::span<WordTable::Slot> WordTable::sort(unsigned threads) {
  Slot* const table = slots();
  size_t size = 0;
  for (size_t index = 0; index < size_t{1} << slot_bits_; ++index) {
    table[size] = table[index];
    size += table[size].state >= kFirstId + kFirstWord ? 1 : 0;
  }
  constexpr size_t kBuckets = 1 << 16;
  std::vector<uint32_t> bounds(kBuckets + 2);
  for (Slot& entry : std::span(table, size)) {
    entry.state -= kFirstId;
    if (is_long(entry.head)) {
      entry.head = load<uint64_t>(long_word(entry.tail).data());
      entry.state |= kLongFlag;
    }
    entry.head = __builtin_bswap64(entry.head);
    ++bounds[(entry.head >> 48) + 2];
  }
  std::partial_sum(bounds.begin(), bounds.end(), bounds.begin());
  Slot* const sorted = table + size;
  for (const Slot& entry : std::span(table, size)) sorted[bounds[(entry.head >> 48) + 1]++] = entry;

  const auto precedes = [&](const Slot& left, const Slot& right) {
    if (left.head != right.head) return left.head < right.head;
    std::array<std::array<char, kInlineBytes>, 2> buffers;
    return sorted_word(left, buffers[0]) < sorted_word(right, buffers[1]);
  };
  parallel_ranges(kBuckets, 4, threads, [&](size_t begin, size_t end) {
    for (size_t bucket = begin; bucket < end; ++bucket) {
      std::sort(sorted + bounds[bucket], sorted + bounds[bucket + 1], precedes);
    }
  });
  return {sorted, size};
}

void WordTable::write_sorted(Tape& tape, unsigned threads) {
  const std::span<const Slot> entries = sort(threads);
  std::array<char, kInlineBytes> buffer{};
  for (size_t at = 0; at < entries.size(); ++at) {
    if (at + kPrefetchDistance < entries.size()) {
      __builtin_prefetch(counts() + (entries[at + kPrefetchDistance].state & ~kLongFlag));
    }
    const Symbol id = entries[at].state & ~kLongFlag;
    std::string& record = tape.add_record();
    put_varint(record, counts()[id]);
    put(record, id);
    put_string(record, sorted_word(entries[at], buffer));
  }
  tape.close();
}

}  // namespace shardvec
