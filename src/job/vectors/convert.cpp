#include "job/vectors/convert.hpp"

#include "core/text.hpp"
#include "job/vectors/load_vectors.hpp"

namespace shardvec {

WordSelection convert_vectors(const std::string& path, std::span<const std::string> words, std::string_view list_name,
                              const ConvertSettings& settings, const Hooks& hooks) {
  const unsigned threads = settings.threads;
  Vectors whole =
      load_space(path, {.limit = settings.limit.value_or(UINT32_MAX), .threads = threads, .wants_outputs = true}, hooks)
          .release();
  Step step = {"convert", {}, {whole.provenance}};
  if (whole.words.size() == settings.limit)
    step.sentences.push_back(fmt::format("Only the first {} words were kept.", format_count(whole.words.size())));
  if (settings.center || settings.normalize) {
    settings.center ? center_rows(whole.matrix, threads) : normalize_rows(whole.matrix, threads);
    if (settings.center)
      change_resamples(whole.resamples, whole.matrix.dim(), threads, [&](Matrix& rows) { center_rows(rows, threads); });
    if (whole.subwords) whole.subwords->match_unit_rows(whole.words, settings.center);
    step.sentences.push_back(
        fmt::format("The vectors were then {}scaled to length 1.", settings.center ? "centred and " : ""));
  }
  WordSelection selection =
      words.empty() ? WordSelection{std::move(whole), {}} : select_words({whole, path}, words, list_name, hooks);
  Vectors& chosen = selection.vectors;
  if (!words.empty())
    step.sentences.push_back(fmt::format("Only {} listed words were kept.", format_count(chosen.words.size())));
  if (!words.empty() && settings.normalize) normalize_rows(chosen.matrix, threads);
  if (!step.sentences.empty() || !step.inputs[0].record.empty()) chosen.add_step(step);
  chosen.provenance.checksum = chosen.checksum();
  return selection;
}

}  // namespace shardvec
