#include <fmt/ranges.h>

#include <algorithm>

#include "core/text.hpp"
#include "job/vectors/methods.hpp"

namespace shardvec {
namespace {

using Phrases = std::vector<std::string>;

// "a, b and c"
std::string as_series(std::span<const std::string> phrases, std::string_view conjunction = "and") {
  if (phrases.size() < 2) return phrases.empty() ? "" : phrases.front();
  return fmt::format("{} {} {}", fmt::join(phrases.first(phrases.size() - 1), ", "), conjunction, phrases.back());
}

void add_distinct(Phrases& phrases, const std::string& phrase) {
  if (std::ranges::count(phrases, phrase) == 0) phrases.push_back(phrase);
}

std::string value_in_words(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return fmt::format("{:g}", value.get<double>());
  if (!value.is_array()) return value.is_null() ? "none" : value.dump();
  Phrases parts;
  for (const Json& part : value) parts.push_back(value_in_words(part));
  return as_series(parts);
}

std::string counted(const Json& count, std::string_view noun) {
  return fmt::format("{} {}{}", format_count(count.get<uint64_t>()), noun, count == 1 ? "" : "s");
}

std::string origin_in_words(const Json& inputs) {
  constexpr size_t kMostNamed = 3;
  Phrases names;
  for (const Json& name : inputs.value("names", Json::array())) {
    const Path path = name.get<std::string>();
    names.push_back(path == "-" ? "standard input" : (path.has_filename() ? path.filename() : path).string());
  }
  if (names.empty()) return "";
  const std::string source = names.size() > kMostNamed ? counted(inputs.at("files"), "file") : as_series(names);
  Phrases readings;
  for (const Json& reading : inputs.value("read_with", Json::array())) {
    Phrases choices;
    for (const auto& [key, value] : reading.items()) {
      if (key == "where") choices.push_back("records with " + value_in_words(value));
      if (key == "text_field") choices.push_back("the field " + value_in_words(value));
      if (key == "keep_field") choices.push_back("with each document's " + value_in_words(value));
      if (key == "keep_file") choices.emplace_back("with the name of each document's file");
      if (key == "include") choices.push_back("only files like " + value_in_words(value));
      if (key == "exclude") choices.push_back("no files like " + value_in_words(value));
      if (key == "strip_markup") choices.emplace_back("markup removed");
      if (key == "skip_bad") choices.emplace_back("malformed records skipped");
    }
    if (!choices.empty()) add_distinct(readings, fmt::format("{}", fmt::join(choices, "; ")));
  }
  // Documents that a program handed over came from no file.
  return (inputs.value("files", 1) == 0 ? "" : " from " + source) +
         (readings.empty() ? "" : " (" + as_series(readings) + ")");
}

std::string preparation_in_words(const Json& recipe) {
  const bool is_tokenized = recipe.value("tokenizer", "") == "words";
  Phrases steps = {is_tokenized ? "split into words and sentences" : "split at white space"};
  if (recipe.contains("language"))
    steps[0] += fmt::format(" by the rules for '{}'", value_in_words(recipe["language"]));
  if (is_tokenized && !recipe.value("keep_case", false)) steps.emplace_back("lower-cased");
  Phrases extras;
  for (const auto& [key, noun] : {std::pair("numbers", "numbers"), std::pair("urls", "URLs")}) {
    const std::string treatment = recipe.value(key, "keep");
    if (treatment != "keep") extras.push_back(fmt::format("{} {}", noun, treatment == "drop" ? "dropped" : "masked"));
  }
  if (recipe.value("dedup", false)) extras.emplace_back("repeated sentences removed");
  if (recipe.contains("min_count"))
    extras.push_back(fmt::format("words seen fewer than {} times removed", value_in_words(recipe["min_count"])));
  if (recipe.contains("phrases"))
    extras.push_back(fmt::format("phrases joined ({})", value_in_words(recipe["phrases"])));
  return as_series(steps) + (extras.empty() ? "" : ", with " + as_series(extras));
}

void describe_corpora(std::span<const Json> reports, Method& method) {
  std::vector<Json> corpora;
  Phrases checksums;
  Phrases preparations;
  for (const Json& report : reports) {
    const Json& corpus = report["corpus"];
    add_distinct(checksums, value_in_words(corpus.at("checksum")));
    if (corpora.size() < checksums.size()) corpora.push_back(corpus);
    add_distinct(preparations, preparation_in_words(corpus.at("recipe")));
  }
  for (size_t i = 0; i < corpora.size(); ++i) {
    const Json& corpus = corpora[i];
    method.add(
        fmt::format("{} had {} in {}{}{}{}.", corpora.size() == 1 ? "The corpus" : fmt::format("Corpus {}", i + 1),
                    counted(corpus.at("tokens"), "token"), counted(corpus.at("documents"), "document"),
                    corpus["recipe"].contains("where") ? " with " + value_in_words(corpus["recipe"]["where"]) : "",
                    origin_in_words(corpus["recipe"].value("inputs", Json::object())),
                    preparations.size() > 1 ? ", and was " + preparation_in_words(corpus["recipe"]) : ""));
  }
  if (preparations.size() == 1) method.add(fmt::format("The text was {}.", preparations.front()));
}

// The runs' settings. It notes which have been told, so that none that was changed goes unsaid.
class SettingsInWords {
 public:
  explicit SettingsInWords(std::span<const Json> reports) : untold_(learning_settings(Json())) {
    for (const Json& report : reports) runs_.push_back(learning_settings(report));
  }

  // "100 or 300"
  std::string tell(const std::string& key, std::string_view conjunction = "or") {
    untold_.erase(key);
    Phrases values;
    for (const Json& run : runs_) add_distinct(values, value_in_words(run.value(key, Json())));
    return as_series(values, conjunction);
  }

  // The phrase, if any run has that value.
  void tell_if(const std::string& key, const Json& value, const std::string& phrase, Phrases& phrases) {
    untold_.erase(key);
    const size_t runs = std::ranges::count_if(runs_, [&](const Json& run) { return run.value(key, Json()) == value; });
    if (runs > 0) phrases.push_back(runs < runs_.size() ? phrase + " in some runs" : phrase);
  }

  Phrases tell_the_rest() {
    Phrases changed;
    const Json defaults = untold_;
    for (const auto& [key, value] : defaults.items()) {
      if (const std::string told = tell(key); told != value_in_words(value)) changed.push_back(key + " " + told);
    }
    return changed;
  }

 private:
  std::vector<Json> runs_;
  Json untold_;
};

void describe_model(std::span<const Json> reports, SettingsInWords& settings, Method& method) {
  Phrases versions;
  Phrases vocabularies;
  Phrases draws;
  // The draws tell it, where it had any effect.
  settings.tell("thin_negatives");
  for (const Json& report : reports) {
    if (report.contains("negative_draws")) add_distinct(draws, value_in_words(report["negative_draws"]));
    add_distinct(versions, value_in_words(report.at("version")));
    add_distinct(vocabularies, format_count(report.at("vocabulary").get<uint64_t>()));
  }
  Phrases models;
  settings.tell_if("model", "skipgram", "skip-gram", models);
  settings.tell_if("model", "cbow", "continuous bag-of-words", models);
  Phrases features = {settings.tell("dim") + " dimensions",
                      fmt::format("a window of {} words on each side", settings.tell("window"))};
  if (const std::string negatives = settings.tell("negative"); negatives != "0") {
    Phrases sharing;
    settings.tell_if("negatives_per", "window", fmt::format(" shared within a window ({})", cite("ji2016")), sharing);
    if (!draws.empty()) sharing.push_back(fmt::format("estimated from {} weighted draws", as_series(draws, "or")));
    features.push_back(negatives + " negative samples" + as_series(sharing));
  }
  settings.tell_if("hs", true, "hierarchical softmax", features);
  settings.tell_if("position_weights", true, fmt::format("position weights ({})", cite("mikolov2018")), features);
  settings.tell_if("subwords", true, fmt::format("character n-grams ({})", cite("bojanowski2017")), features);
  const std::string sample = settings.tell("sample");
  features.push_back(sample == "0" ? "no subsampling" : "a subsampling threshold of " + sample);
  method.add(fmt::format("Word vectors were trained with shardvec {} by word2vec's {} model ({}; {}), with {}.",
                         as_series(versions), as_series(models, "or"), cite("mikolov2013a"), cite("mikolov2013b"),
                         as_series(features)));
  std::string epochs = settings.tell("epochs");
  // A budget may have ended it early.
  if (settings.tell("time_budget") != "0") {
    Phrases trained;
    for (const Json& report : reports)
      add_distinct(trained, fmt::format("{:.4g}", report.value("epochs_trained",
                                                               learning_settings(report)["epochs"].get<double>())));
    epochs = "the time that was allowed, which gave " + as_series(trained, "or");
  }
  method.add(
      fmt::format("Training took {} epoch{}, at a learning rate that fell from {} to {}, on a vocabulary of {} words "
                  "(minimum count {}).",
                  epochs, epochs == "1" ? "" : "s", settings.tell("alpha"), settings.tell("min_alpha"),
                  as_series(vocabularies, "or"), settings.tell("min_count")));
  Phrases finish;
  settings.tell_if("add_context", true, "added to their context vectors", finish);
  settings.tell_if("center", true, "centred and scaled to length 1", finish);
  if (!finish.empty()) method.add(fmt::format("The vectors were {}.", as_series(finish)));
}

}  // namespace

Method describe_training(std::span<const Json> reports) {
  Method method;
  describe_corpora(reports, method);
  SettingsInWords settings(reports);
  describe_model(reports, settings, method);

  Phrases manner;
  settings.tell_if("deterministic", true, "trained deterministically", manner);
  settings.tell_if("bootstrap", true,
                   fmt::format("trained on a bootstrap sample of the documents ({})", cite("antoniak2018")), manner);
  if (const std::string members = settings.tell("ensemble"); members != "1") {
    manner.push_back(fmt::format("made by averaging {} models aligned by orthogonal Procrustes ({})", members,
                                 cite("schonemann1966")));
  }
  settings.tell_if(
      "blend", true,
      fmt::format("with every second model a continuous bag-of-words with position weights ({})", cite("mikolov2018")),
      manner);
  const std::string seeds = settings.tell("seed", "and");
  const std::string resamples = settings.tell("resamples");
  if (const Phrases rest = settings.tell_the_rest(); !rest.empty()) {
    method.add(fmt::format("Further settings were: {}.", fmt::join(rest, "; ")));
  }
  const bool is_one = reports.size() == 1;
  method.add(fmt::format("There {}, with seed{} {}{}.",
                         is_one ? "was one run" : fmt::format("were {} runs", reports.size()),
                         seeds.find(' ') == std::string::npos ? "" : "s", seeds,
                         manner.empty() ? "" : (is_one ? ", " : ", each ") + as_series(manner)));
  if (!is_one || resamples == "0") return method;
  return method.add(fmt::format("Training was repeated on {} random halves of the corpus's {}.", resamples,
                                value_in_words(reports.front().at("resampled"))));
}

}  // namespace shardvec
