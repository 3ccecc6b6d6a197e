#include "vectors/model_file.hpp"

#include <cmath>

#include <climits>
#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "files/streams.hpp"
#include "vectors/vector_layout.hpp"

namespace shardvec {
namespace {

enum ModelSection : size_t { kWordsSection, kCountsSection, kBucketsSection, kAttachmentSection, kFirstTableSection };
constexpr uint32_t kMostBuckets = 100'000'000;

// Each block has its own checksum, so that one row can be trusted without reading the rest.
size_t rows_in_block(size_t dim) { return std::max<size_t>(1, (size_t{1} << 16) / Matrix::stride_for(dim)); }

std::string_view bytes_of_rows(const Matrix& rows, size_t first, size_t count) {
  return as_bytes(std::span(rows.data() + first * rows.stride(), std::min(count, rows.rows() - first) * rows.stride()));
}

// A deterministic run gives the same bytes, so its file leaves out what depends on the machine.
void drop_circumstances(Json& record) {
  if (is_training_report(record) && record["settings"].value("deterministic", Json()) == true) {
    for (const char* key : {"words_per_second", "train_seconds", "gflops", "resumes", "ranks", "peak_memory_bytes",
                            "hardware", "bytes_exchanged_per_token"})
      record.erase(key);
    record["settings"] = learning_settings(record);
    // Its last digits depend on the order in which the members' were added.
    for (Json& loss : *record.emplace("loss", Json::array()).first)
      loss = loss.is_number() ? Json(static_cast<float>(loss.get<double>())) : loss;
  }
  if (!record.contains("inputs") || !record["inputs"].is_array()) return;
  for (Json& input : record["inputs"]) {
    if (input.contains("record")) drop_circumstances(input["record"]);
  }
}

constexpr std::string_view kResampleTable = "resample ";

std::string resample_table(size_t index) { return fmt::format("{}{}", kResampleTable, index + 1); }

uint64_t whole_number(const Json& object, const char* key) {
  return object.contains(key) && object[key].is_number_unsigned() ? object[key].get<uint64_t>() : 0;
}

}  // namespace

void write_model(const File& file, const Vectors& vectors, unsigned threads, std::optional<uint64_t> describes,
                 bool with_ngrams) {
  const size_t dim = vectors.matrix.dim();
  Json record = parse_record(vectors.provenance.record);
  drop_circumstances(record);
  Json description = {
      {"rows", vectors.words.size()},
      {"dim", dim},
      {"checksum", checksum_text(vectors.provenance.checksum != 0 ? vectors.provenance.checksum : vectors.checksum())},
      {"record", std::move(record)},
      {"tables", Json::object()}};
  if (describes) description["describes"] = *describes;
  std::string words;
  for (uint32_t row = 0; row < vectors.words.size() && !describes; ++row) put_string(words, vectors.words.word(row));
  std::string buckets;
  const Subwords* subwords = with_ngrams ? vectors.subwords.get() : nullptr;
  if (subwords != nullptr) {
    description["ngrams"] = {
        {"minn", subwords->rule.shortest}, {"maxn", subwords->rule.longest}, {"buckets", subwords->rule.buckets}};
    for (uint32_t bucket = 0; bucket < subwords->rule.buckets; ++bucket) {
      if (subwords->row_of_bucket[bucket] != Subwords::kNoRow)
        put(buckets, std::array{bucket, subwords->row_of_bucket[bucket]});
    }
  }
  ContainerWriter writer(file, kModelKind);
  writer.add_sections(std::array{std::string_view(words), as_bytes(vectors.words.counts()), std::string_view(buckets),
                                 std::string_view(vectors.attachment)},
                      1);
  size_t sections = kFirstTableSection;
  const auto add_table = [&](const std::string& name, const Matrix& rows) {
    if (rows.rows() == 0) return;
    static constexpr std::array<char, kCacheLine> kZeros = {};
    std::vector<std::string_view> parts = {{kZeros.data(), round_up(writer.size(), kCacheLine) - writer.size()}};
    for (size_t first = 0; first < rows.rows(); first += rows_in_block(rows.dim()))
      parts.push_back(bytes_of_rows(rows, first, rows_in_block(rows.dim())));
    writer.add_sections(parts, threads);
    description["tables"][name] = {{"rows", rows.rows()}, {"section", sections + 1}};
    sections += parts.size();
  };
  if (!describes) add_table("vectors", vectors.matrix);
  if (subwords != nullptr) add_table("ngrams", subwords->rows);
  add_table("context", vectors.context);
  add_table("tree", vectors.tree);
  add_table("positions", vectors.positions);
  for (size_t index = 0; index < vectors.resamples.size(); ++index) {
    add_table(resample_table(index), *vectors.resamples[index]);
    vectors.resamples[index]->evict();
  }
  writer.finish(compact_json(description));
}

Path companion_path(const Path& path) {
  Path end = follow_links(path);
  // The longest names leave no room for the ending.
  if (const std::string name = end.filename(); name.size() + std::string_view(kCompanionEnding).size() > NAME_MAX)
    end.replace_filename(checksum_text(checksum(name)));
  return end.concat(kCompanionEnding);
}

uint64_t checksum_of_file(const File& file, uint64_t seed) {
  std::string piece;
  for (uint64_t done = 0, size = file.size(); done < size; done += piece.size()) {
    piece.resize(std::min<uint64_t>(size - done, 1 << 20));
    file.read_at(done, piece);
    seed = checksum(piece, seed);
  }
  return seed;
}

ModelFile::ModelFile(const Path& path)
    : file_(File::open(path)), container_(file_, kModelKind), description_(parse_record(container_.description())) {
  const uint64_t rows = whole_number(description_, "rows");
  rows_ = static_cast<uint32_t>(rows);
  dim_ = whole_number(description_, "dim");
  if (rows == 0 || rows != rows_ || dim_ == 0 || dim_ > kMaxVectorDim || !description_["tables"].is_object() ||
      container_.sections().size() < kFirstTableSection ||
      container_.sections()[kCountsSection].bytes != rows * sizeof(uint64_t))
    fail_damaged(file_.name(), "its description does not fit its sections");
}

std::optional<uint64_t> ModelFile::describes() const {
  return description_.contains("describes") ? std::optional(whole_number(description_, "describes")) : std::nullopt;
}

Provenance ModelFile::provenance() const {
  const Json record = description_.value("record", Json());
  return {file_.name(), record.is_object() ? compact_json(record) : "", checksum_in(description_)};
}

// `rows` is 0 for any number.
Matrix ModelFile::map(std::string_view table, uint64_t rows) const {
  const Json entry = description_["tables"].value(table, Json());
  const uint64_t stored = whole_number(entry, "rows");
  const uint64_t first = whole_number(entry, "section");
  const size_t width = table.starts_with(kResampleTable) ? resample_width(dim_) : dim_;
  const uint64_t row_bytes = Matrix::stride_for(width) * sizeof(float);
  const std::vector<Section>& sections = container_.sections();
  if (stored == 0 || (rows > 0 && stored != rows) || stored > file_.size() / row_bytes || first >= sections.size() ||
      divide_up(stored, rows_in_block(width)) > sections.size() - first || sections[first].offset % kCacheLine != 0 ||
      stored * row_bytes > file_.size() - sections[first].offset)
    fail_damaged(file_.name(), fmt::format("its table of {} does not fit", table));
  return {stored, width, PageBuffer(file_.descriptor(), file_.name(), sections[first].offset, stored * row_bytes)};
}

void ModelFile::check_block(std::string_view table, const Matrix& rows, size_t block) const {
  const std::string_view bytes = bytes_of_rows(rows, block * rows_in_block(rows.dim()), rows_in_block(rows.dim()));
  container_.check(description_["tables"][table]["section"].get<size_t>() + block, bytes);
  if (table.starts_with(kResampleTable)) return;
  // An exponent of all ones, and only that, carries into the sign.
  uint32_t carries = 0;
  for (const float value : std::span(reinterpret_cast<const float*>(bytes.data()), bytes.size() / sizeof(float)))
    carries |= (std::bit_cast<uint32_t>(value) & 0x7f800000) + 0x00800000;
  if (carries >> 31 != 0) fail_damaged(file_.name(), "a value is not finite");
}

Matrix ModelFile::take(std::string_view table, uint64_t limit, unsigned threads) const {
  if (!description_["tables"].contains(table) && table != "vectors") return {0, dim_};
  Matrix rows = map(table, table == "ngrams" || table == "positions" ? 0 : rows_);
  limit = std::min<uint64_t>(limit, rows.rows());
  parallel_for(divide_up(limit, rows_in_block(rows.dim())), threads,
               [&](size_t block) { check_block(table, rows, block); });
  rows.keep_first(limit);
  if (table.starts_with(kResampleTable)) rows.evict();
  return rows;
}

Vectors ModelFile::read(const VectorReadSettings& settings) const {
  if (describes()) fail("{}: this is only the companion of a vector file; name that file", file_.name());
  Vectors vectors{{}, take("vectors", settings.limit, settings.threads)};
  const std::string words = container_.read(kWordsSection);
  ByteReader reader(words, file_.name());
  for (size_t row = 0; row < vectors.matrix.rows(); ++row) vectors.words.add(reader.get_string());
  add_to(vectors, settings);
  return vectors;
}

Vectors ModelFile::read_words(std::span<const std::string> wanted) const {
  if (describes()) return read({});
  const Section& section = container_.sections()[kWordsSection];
  const PageBuffer letters(file_.descriptor(), file_.name(), section.offset, section.bytes);
  const std::string_view bytes = as_bytes(std::span(letters.data(), letters.size()));
  container_.check(kWordsSection, bytes);
  Vectors found;
  std::vector<uint32_t> rows;
  ByteReader reader(bytes, file_.name());
  for (uint32_t row = 0; row < rows_ && rows.size() < wanted.size(); ++row) {
    const std::string_view word = reader.get_string();
    if (std::ranges::find(wanted, word) == wanted.end()) continue;
    rows.push_back(row);
    found.words.add(word);
  }
  const auto rows_of = [&](const std::string& table) {
    const Matrix all = map(table, rows_);
    for (const uint32_t row : rows) check_block(table, all, row / rows_in_block(all.dim()));
    return take_rows(all, rows);
  };
  found.matrix = rows_of("vectors");
  for (size_t index = 0; description_["tables"].contains(resample_table(index)); ++index)
    found.resamples.push_back(std::make_shared<Matrix>(rows_of(resample_table(index))));
  found.provenance = provenance();
  return found;
}

void ModelFile::add_to(Vectors& vectors, const VectorReadSettings& settings) const {
  const uint32_t rows = vectors.words.size();
  if (rows > rows_ || vectors.matrix.dim() != dim_) fail_damaged(file_.name(), "it does not fit its vectors");
  vectors.provenance = provenance();
  std::vector<uint64_t> counts(rows_);
  container_.read(kCountsSection, {reinterpret_cast<char*>(counts.data()), counts.size() * sizeof(uint64_t)});
  vectors.words.set_counts(counts);
  vectors.attachment = container_.read(kAttachmentSection);
  const unsigned threads = settings.threads;
  for (size_t index = 0; description_["tables"].contains(resample_table(index)); ++index)
    vectors.resamples.push_back(std::make_shared<Matrix>(take(resample_table(index), rows, threads)));
  if (settings.wants_outputs) {
    vectors.context = take("context", rows, threads);
    vectors.tree = take("tree", rows == rows_ ? rows : 0, threads);
    vectors.positions = take("positions", UINT32_MAX, threads);
  }
  if (!description_.contains("ngrams")) return;
  const auto number = [&](const char* key) { return static_cast<uint32_t>(whole_number(description_["ngrams"], key)); };
  const NgramRule rule = {number("minn"), number("maxn"), number("buckets")};
  const std::string bytes = container_.read(kBucketsSection);
  ByteReader reader(bytes, file_.name());
  reader.require(rule.buckets <= std::min<uint64_t>(kMostBuckets, settings.memory_bytes / sizeof(uint32_t)),
                 "it has too many buckets");
  Subwords subwords{rule, std::vector(rule.buckets, Subwords::kNoRow), take("ngrams", UINT32_MAX, threads)};
  while (reader.remaining() > 0) {
    const auto [bucket, row] = reader.get<std::array<uint32_t, 2>>();
    reader.require(bucket < rule.buckets && row < subwords.rows.rows(), "its n-grams do not fit their buckets");
    subwords.row_of_bucket[bucket] = row;
  }
  vectors.subwords = std::make_shared<Subwords>(std::move(subwords));
}

void ModelFile::verify() const {
  for (size_t section = 0; section < container_.sections().size(); ++section) container_.read(section);
}

}  // namespace shardvec
