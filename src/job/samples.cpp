#include "job/samples.hpp"

#include <numeric>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/json.hpp"
#include "files/atomic_file.hpp"
#include "numerics/algebra.hpp"
#include "vectors/model_file.hpp"

namespace shardvec {

Path sample_file_in(const Path& folder, uint32_t sample) { return folder / fmt::format("sample-{}.svv", sample); }

Stretches stretches_for(const Pack& pack, uint32_t parts) {
  constexpr uint64_t kFewestInPart = 8;
  const Stretches stretches(pack);
  if (stretches.count < kFewestInPart * parts) {
    fail("{}: it has only {}, and random parts need {}; {}", pack.name(), stretches.in_words(), kFewestInPart * parts,
         stretches.field.empty() ? "add text, or pack it with a document in each line or record"
                                 : "give ⟦resample-by⟧ a finer field");
  }
  return stretches;
}

std::string FinishedSamples::record_of_next() const {
  return compact_json({{"identity", job_.identity()}, {"sample", count_}});
}

void FinishedSamples::resume(uint32_t samples) {
  while (count_ < samples) {
    const Path path = sample_file_in(job_.request().checkpoint, count_);
    if (!std::filesystem::exists(path))
      fail("{}: this part of the checkpoint is missing; copy the folder whole, or choose another", path.string());
    Vectors sample = ModelFile(path).read({.threads = threads_, .wants_outputs = true});
    if (sample.provenance.record != record_of_next())
      fail("{}: this is of another run than its checkpoint; choose another ⟦checkpoint⟧ folder", path.string());
    keep(std::move(sample));
  }
}

void FinishedSamples::add(Vectors sample) {
  if (const TrainRequest& request = job_.request(); !request.checkpoint.empty() && count_ < request.model.resamples) {
    sample.provenance.record = record_of_next();
    AtomicFile output(sample_file_in(request.checkpoint, count_), kModelKind.magic);
    write_model(output.file(), sample, threads_);
    output.commit();
  }
  keep(std::move(sample));
}

void FinishedSamples::keep(Vectors sample) {
  // Rarer words would add more noise than evidence to the rotation.
  constexpr uint32_t kAnchors = 10'000;
  if (count_++ == 0) {
    whole_ = std::move(sample);
    return;
  }
  std::vector<uint32_t> anchors(std::min(kAnchors, whole_.words.size()));
  std::iota(anchors.begin(), anchors.end(), 0U);
  Matrix from = take_rows(sample.matrix, anchors);
  Matrix onto = take_rows(whole_.matrix, anchors);
  for (Matrix* rows : {&from, &onto}) normalize_rows(*rows, threads_);
  multiply_rows(sample.matrix, nearest_orthogonal(cross_product(from, onto, threads_), threads_), threads_);

  const Resample narrow = narrow_rows(sample.matrix, threads_);
  const std::string_view bytes = as_bytes(std::span(narrow->data(), narrow->rows() * narrow->stride()));
  const File file = File::temporary(job_.request().scratch);
  file.write(bytes);
  whole_.resamples.push_back(std::make_shared<Matrix>(narrow->rows(), narrow->dim(),
                                                      PageBuffer(file.descriptor(), file.name(), 0, bytes.size())));
}

}  // namespace shardvec
