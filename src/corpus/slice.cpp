#include "corpus/slice.hpp"

#include <algorithm>
#include <numeric>

#include "corpus/pack_writer.hpp"
#include "corpus/records.hpp"

namespace shardvec {

Slice::Slice(const Pack& pack, std::vector<bool> records, const ProgressCallback& progress)
    : pack_(pack), has_record_(std::move(records)) {
  for (RecordReader record(pack); record.next();) {
    const bool is_chosen = has_record_[record.number() - 1];
    records_ += is_chosen ? 1 : 0;
    if (record.has_words()) has_document_.push_back(is_chosen);
  }
  BlockReader reader(pack);
  rank_words(count_symbols(reader, progress));
  cut_blocks(reader, progress);
}

std::span<const Symbol> Slice::chosen_in(size_t stored, BlockReader& reader) const {
  std::vector<Symbol>& chosen = reader.chosen_;
  if (reader.chosen_from_ == stored) return chosen;
  const std::span<const Symbol> symbols = reader.read_stored(stored);
  chosen.clear();
  reader.chosen_from_ = stored;
  uint64_t document = pack_.blocks_[stored].document;
  for (auto begin = symbols.begin(), end = begin; begin != symbols.end(); begin = end, ++document) {
    end = std::find(begin, symbols.end(), kEndOfDocument);
    if (end != symbols.end()) ++end;
    if (document < has_document_.size() && has_document_[document]) chosen.insert(chosen.end(), begin, end);
  }
  return chosen;
}

std::span<const Symbol> Slice::gather(uint64_t start, size_t size, BlockReader& reader) const {
  std::vector<Symbol>& symbols = reader.gathered_;
  symbols.resize(size);
  for (size_t done = 0; done < size;) {
    const size_t stored = std::ranges::upper_bound(stored_starts_, start + done) - stored_starts_.begin() - 1;
    std::span<const Symbol> more = chosen_in(stored, reader).subspan(start + done - stored_starts_[stored]);
    more = more.first(std::min(more.size(), size - done));
    std::ranges::transform(more, &symbols[done], [&](Symbol symbol) { return new_symbols_[symbol]; });
    done += more.size();
  }
  return symbols;
}

std::vector<uint64_t> Slice::count_symbols(BlockReader& reader, const ProgressCallback& progress) {
  std::vector<uint64_t> counts(kFirstWord + pack_.totals_.words);
  const std::vector<BlockInfo>& stored = pack_.blocks_;
  for (size_t block = 0; block < stored.size(); ++block) {
    const uint64_t end = std::min<uint64_t>(block + 1 < stored.size() ? stored[block + 1].document + 1 : UINT64_MAX,
                                            has_document_.size());
    uint64_t document = stored[block].document;
    while (document < end && !has_document_[document]) ++document;
    const std::span<const Symbol> symbols = document < end ? chosen_in(block, reader) : std::span<const Symbol>();
    for (const Symbol symbol : symbols) ++counts[symbol];
    stored_starts_.push_back(stored_starts_.back() + symbols.size());
    if (progress) progress({"counting the slice", "blocks", block + 1, stored.size()});
  }
  return counts;
}

void Slice::rank_words(std::span<const uint64_t> counts) {
  Vocabulary present;
  std::vector<Symbol> old_symbols;
  Symbol symbol = kFirstWord;
  pack_.for_each_word([&](std::string_view word, uint64_t) {
    if (counts[symbol] > 0) {
      present.add(word, counts[symbol]);
      old_symbols.push_back(symbol);
    }
    ++symbol;
    return true;
  });
  std::vector<uint32_t> rows(present.size());
  std::iota(rows.begin(), rows.end(), 0U);
  std::ranges::sort(rows, {}, [&](uint32_t row) { return std::pair(~present.count(row), present.word(row)); });
  new_symbols_ = {kEndOfSentence, kEndOfDocument};
  new_symbols_.resize(counts.size());
  for (const uint32_t row : rows) {
    new_symbols_[old_symbols[row]] = kFirstWord + words_.size();
    words_.add(present.word(row), present.count(row));
    totals_.tokens += present.count(row);
  }
  totals_.words = words_.size();
  totals_.checksum = checksum_of_words(words_);
}

void Slice::cut_blocks(BlockReader& reader, const ProgressCallback& progress) {
  const size_t limit = block_symbols_for(totals_.tokens);
  const uint64_t end = stored_starts_.back();
  for (uint64_t start = 0; start < end; start += blocks_.back().symbols) {
    const std::span<const Symbol> block = first_block(gather(start, std::min<uint64_t>(limit, end - start), reader));
    const BlockCounts counts = count_ends(block);
    block_starts_.push_back(start);
    blocks_.push_back({counts.symbols, counts.symbols - counts.sentences, totals_.documents});
    totals_.sentences += counts.sentences;
    totals_.documents += counts.documents;
    totals_.checksum = extend_checksum(totals_.checksum, checksum(as_bytes(block)));
    if (progress) progress({"dividing the slice", "tokens", start + block.size() - totals_.sentences, totals_.tokens});
  }
}

}  // namespace shardvec
