#include "corpus_tools/counting/word_counter.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "core/parallel.hpp"

namespace shardvec {

WordCounter::WordCounter(const Resources& resources)
    : threads_(resources.threads),
      scratch_(resources.temp_dir, resources.scratch_bytes),
      table_(std::in_place, resources.table_bytes, resources.threads),
      lanes_(resources.threads) {}

void WordCounter::add(unsigned lane_number, uint64_t chunk, std::span<const std::string_view> tokens,
                      std::span<const uint64_t> counts) {
  Lane& lane = lanes_[lane_number];
  if (lane.size + tokens.size() > lane.ids.size()) close_chunk(lane_number);
  std::unique_lock lock(lane.in_table);
  lane.hot_counts.resize(kHotIds + 1);
  lane.ids.resize(kMaxBlockSymbols);
  while (!table_->has_room()) {
    lock.unlock();
    make_room();
    lock.lock();
  }
  if (lane.open.run != runs_.size()) close_chunk(lane_number);
  lane.open.run = runs_.size();
  lane.open.chunk = chunk;
  const std::span<Symbol> ids = std::span(lane.ids).subspan(lane.size, tokens.size());
  table_->find_or_add(tokens, ids.data());
  lane.size += tokens.size();
  if (counts.empty()) count(lane, ids);
  for (size_t at = 0; at < counts.size(); ++at) {
    std::atomic_ref(table_->counts()[ids[at]]).fetch_add(counts[at], std::memory_order_relaxed);
  }
}

void WordCounter::count(Lane& lane, std::span<const Symbol> ids) {
  uint64_t* const shared = table_->counts();
  uint64_t* const hot = lane.hot_counts.data();
  std::array<Symbol, WordTable::kMaxBatch> cold;
  size_t cold_size = 0;
  // Hot or cold is a coin toss, so there is no branch: a cold id counts in a spare place.
  for (const Symbol id : ids) {
    ++hot[std::min(id, kHotIds)];
    cold[cold_size] = id;
    cold_size += id >= kHotIds ? 1 : 0;
  }
  for (size_t at = 0; at < cold_size; ++at) __builtin_prefetch(shared + cold[at], 1);
  for (size_t at = 0; at < cold_size; ++at) std::atomic_ref(shared[cold[at]]).fetch_add(1, std::memory_order_relaxed);
}

void WordCounter::close_chunk(unsigned lane_number) {
  Lane& lane = lanes_[lane_number];
  if (lane.size == 0) return;
  lane.open.extent = scratch_.put_symbols(std::span(lane.ids).first(std::exchange(lane.size, 0)));
  lane.pieces.push_back(lane.open);
}

void WordCounter::make_room() {
  const std::lock_guard only_one(making_room_);
  if (failure_) std::rethrow_exception(failure_);
  if (table_->has_room()) return;
  std::vector<std::unique_lock<std::mutex>> locks;
  for (Lane& lane : lanes_) locks.emplace_back(lane.in_table);
  try {
    if (table_->grow()) return;
    spill(1);
    table_->clear();
  } catch (...) {
    // The table is still full, so the other threads will come here, and must not touch what is left of it.
    failure_ = std::current_exception();
    throw;
  }
}

void WordCounter::gather_counts(unsigned threads) {
  parallel_ranges(std::min(kHotIds, table_->size()), 2048, threads, [&](size_t begin, size_t end) {
    for (Lane& lane : lanes_) {
      for (size_t id = begin; id < std::min(end, lane.hot_counts.size()); ++id) {
        table_->counts()[id] += std::exchange(lane.hot_counts[id], 0);
      }
    }
  });
}

void WordCounter::spill(unsigned threads) {
  gather_counts(threads);
  // All runs are read at once, so their pieces shrink as they grow many.
  runs_.push_back({Tape(scratch_, std::max<size_t>((4 << 20) / (runs_.size() + 32), 8 << 10)), table_->size()});
  table_->write_sorted(runs_.back().words, threads);
}

RankingTotals WordCounter::rank(uint64_t min_count) {
  for (const Lane& lane : lanes_) pieces_.insert(pieces_.end(), lane.pieces.begin(), lane.pieces.end());
  std::ranges::stable_sort(pieces_, {}, &Piece::chunk);
  last_piece_of_run_.resize(runs_.size() + 1);
  for (size_t piece = 0; piece < pieces_.size(); ++piece) last_piece_of_run_[pieces_[piece].run] = piece;
  std::optional<RankedTable> ranked;
  if (runs_.empty() && table_->can_spare(kRankingBytesForWord)) {
    gather_counts(threads_);
    ranked = rank_table(*table_, min_count, threads_);
  } else {
    spill(threads_);
  }
  table_.reset();
  lanes_.clear();
  if (!ranked) return ranking_.emplace(scratch_, runs_, min_count).totals();
  ranked_words_ = std::move(ranked->words);
  symbols_of_run_[0] = std::move(ranked->symbols);
  return ranked->totals;
}

void WordCounter::write_words(PackWriter& writer) {
  if (ranking_) return ranking_->write_words(writer);
  writer.add_words(std::exchange(ranked_words_, {}));
}

void WordCounter::park(size_t run, std::span<const Symbol> symbols) {
  for (size_t at = 0; at < symbols.size(); at += kMaxBlockSymbols) {
    const size_t size = std::min<size_t>(kMaxBlockSymbols, symbols.size() - at);
    parked_[run].push_back(scratch_.put_bytes(as_bytes(symbols.subspan(at, size))));
  }
}

std::vector<Symbol> WordCounter::symbols_of(size_t run) {
  const auto parked = parked_.extract(run);
  if (!parked) return ranking_->take_symbols(run);
  std::vector<Symbol> symbols(runs_[run].ids);
  char* end = reinterpret_cast<char*>(symbols.data());
  std::string buffer;
  for (const Extent& extent : parked.mapped()) end = std::ranges::copy(scratch_.take_bytes(extent, buffer), end).out;
  return symbols;
}

size_t WordCounter::prepare(size_t begin, size_t most) {
  // Together their symbols take less memory than the table did.
  constexpr size_t kMostRuns = 4;
  std::set<size_t> runs;
  size_t end = begin;
  while (end < std::min(begin + most, pieces_.size()) && runs.size() < kMostRuns) runs.insert(pieces_[end++].run);
  std::erase_if(symbols_of_run_, [&](const auto& entry) {
    if (runs.contains(entry.first)) return false;
    if (last_piece_of_run_[entry.first] >= end) park(entry.first, entry.second);
    return true;
  });
  for (const size_t run : runs) {
    if (!symbols_of_run_.contains(run)) symbols_of_run_[run] = symbols_of(run);
  }
  return end;
}

void WordCounter::read(size_t piece, std::vector<Symbol>& symbols) const {
  const std::span<const Symbol> ids = scratch_.take_symbols(pieces_[piece].extent);
  const Symbol* const symbol_of = symbols_of_run_.at(pieces_[piece].run).data();
  symbols.resize(ids.size());
  std::ranges::transform(ids, symbols.begin(), [&](Symbol id) { return symbol_of[id]; });
  scratch_.release(pieces_[piece].extent);
}

}  // namespace shardvec
