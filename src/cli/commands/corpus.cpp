// The commands that write and read packs.
#include "cli/command.hpp"
#include "core/error.hpp"
#include "core/json.hpp"
#include "corpus_tools/selection.hpp"
#include "job/corpus/kept_fields.hpp"
#include "job/corpus/pack_contents.hpp"
#include "job/corpus/packing.hpp"
#include "text/tables/lists.hpp"

namespace shardvec::cli {
namespace {

struct PackCommand : Command {
  SHARDVEC_POSITIONAL(Arguments, inputs, "INPUT", "Files, folders, archives, globs, or - for standard input",
                      required());
  SHARDVEC_SETTING(std::string, output, "", "The pack to write", short_name('o'));
  SHARDVEC_SETTING(bool, preview, false, "Print the first sentences as tokenized, and write nothing");
  SHARDVEC_SETTING(uint32_t, preview_sentences, 20, "How many --preview prints", range(1));
  SHARDVEC_SETTING(bool, json, false, "Print the account, or the preview, as JSON");
  SHARDVEC_GROUP(PackSettings, settings);

  void run() override {
    if (preview || declared.given("preview-sentences")) {
      const std::vector<std::string> sentences = preview_files(inputs, settings, preview_sentences, terminal());
      if (json) return print_json({{"sentences", sentences}});
      for (const std::string& sentence : sentences) print(sentence + '\n');
      return;
    }
    if (output.empty()) fail<UsageError>("--output is missing: name the pack to write with -o, or give --preview");
    const WrittenPack pack = pack_files(inputs, output, settings, terminal());
    if (json) print_json(account_json(pack));
  }
};

const bool pack_registered = register_command<PackCommand>({
    .name = "pack",
    .group = Group::corpus,
    .summary = "Tokenize text into one packed corpus",
    .description = "Reads plain text, JSON lines, CSV, Wikipedia dumps and WET, compressed or in archives, in one "
                   "pass and without unpacking anything to disk. The pack keeps every word, so one serves every "
                   "training run.",
    .example = "shardvec pack wiki/ books.tar.gz -o corpus.svp\n"
               "shardvec pack comments.zst --text-field body --where subreddit=science --preview",
});

struct MergeCommand : Command {
  PackSettings settings;
  SHARDVEC_POSITIONAL(Arguments, parts, "CORPUS", "The packs, in order", required());
  SHARDVEC_SETTING(std::string, output, "", "The pack to write", short_name('o').required());
  SHARDVEC_DECLARE(options.setting("min-count", settings.min_count, "Drop words that are rarer in the whole").range(1));
  SHARDVEC_DECLARE(options.bind(settings, {"dedup"}));
  SHARDVEC_SETTING(bool, json, false, "Print the account as JSON");
  SHARDVEC_DECLARE(options.bind(settings, {"threads", "memory", "temp-dir"}));

  void run() override {
    const WrittenPack pack = merge_files(parts, output, settings, terminal());
    if (json) print_json(account_json(pack));
  }
};

const bool merge_registered = register_command<MergeCommand>({
    .name = "merge",
    .group = Group::corpus,
    .summary = "Join packs, as if their inputs had been packed together",
    .description = "Lets a job array pack the parts of a corpus. Give --min-count and --dedup here rather than to the "
                   "parts; they work on a single pack too.",
    .example = "shardvec merge parts/*.svp -o corpus.svp",
});

struct PhrasesCommand : Command {
  SHARDVEC_POSITIONAL(std::string, path, "CORPUS", "A pack", required());
  SHARDVEC_SETTING(std::string, output, "", "The pack to write", short_name('o').required());
  SHARDVEC_GROUP(PhraseRequest, request);
  SHARDVEC_SETTING(bool, json, false, "Print the account as JSON");
  PackSettings resources;
  SHARDVEC_DECLARE(options.bind(resources, {"threads", "memory", "temp-dir"}));

  void run() override {
    if (json && request.save_list == "-")
      fail<UsageError>("--json and --save-list - both want standard output; name a file");
    const WrittenPack pack = pack_phrases(path, output, request, resources, terminal());
    if (json) print_json(account_json(pack));
  }
};

const bool phrases_registered = register_command<PhrasesCommand>({
    .name = "phrases",
    .group = Group::corpus,
    .summary = "Join collocations, such as new_york, into single tokens",
    .description = "Learns pairs of words from the pack, or takes phrases of any length from a list, and writes a new "
                   "pack. Run it again on the result to learn longer phrases.",
    .example = "shardvec phrases corpus.svp -o phrases.svp\n"
               "shardvec phrases corpus.svp -o phrases.svp --list terms.txt",
});

struct UnpackCommand : Command {
  SHARDVEC_POSITIONAL(std::string, path, "CORPUS", "A pack", required());
  SHARDVEC_SETTING(bool, documents, false, "Put an empty line after each document");
  SHARDVEC_SETTING(bool, fields, false, "Print CSV instead: each document's number, kept fields and text",
                   excludes("documents"));
  SHARDVEC_GROUP(DocumentChoice, choice);

  void run() override {
    Pack pack(path);
    select_documents(pack, choice.where, terminal());
    fields ? unpack_with_fields(pack, print) : unpack(pack, documents, print);
  }
};

const bool unpack_registered = register_command<UnpackCommand>({
    .name = "unpack",
    .group = Group::corpus,
    .summary = "Print a pack's tokens",
    .description = "Writes one sentence a line to standard output, with single spaces between the tokens.",
    .example = "shardvec unpack corpus.svp | head",
});

struct VocabCommand : Command {
  SHARDVEC_POSITIONAL(std::string, path, "CORPUS", "A pack", required());
  SHARDVEC_SETTING(std::string, words, "",
                   "Report on these words, one a line: their counts, and which are rare or missing");
  SHARDVEC_SETTING(std::optional<uint64_t>, min_count, {}, "Leave out rarer words; with --words, call them rare",
                   range(1).default_is("1; 5 with --words"));
  SHARDVEC_SETTING(std::optional<uint64_t>, limit, {}, "Print only the most frequent words",
                   range(1).excludes("words"));
  SHARDVEC_GROUP(DocumentChoice, choice);
  SHARDVEC_GROUP(ListEncoding, lists);
  SHARDVEC_SETTING(bool, json, false, "Print JSON");
  SHARDVEC_THREADS();

  void run() override {
    Pack pack(path);
    select_documents(pack, choice.where, terminal());
    if (words.empty()) return list_vocabulary(pack, min_count.value_or(1), limit, json, print);
    const ListCoverage found = check_word_list(pack, read_words(words, lists.encoding, terminal()), words,
                                               min_count.value_or(ListCoverage::kRareBelow), terminal());
    const Json phrases = count_missing_phrases(pack, found, threads, terminal());
    if (json) {
      Json coverage = found.json();
      coverage["phrases"] = phrases;
      print_json(coverage);
    } else {
      for (const auto& entry : found.entries)
        print(fmt::format("{} {} {}\n", entry.token, entry.count, found.status(entry)));
    }
    flush_output();
    log_text(Level::info, found.summary());
  }
};

const bool vocab_registered = register_command<VocabCommand>({
    .name = "vocab",
    .group = Group::corpus,
    .summary = "Print a pack's words and counts, or check a list against them",
    .description =
        "Prints `word count` lines, most frequent first. With --words, each listed word is spelt as the pack "
        "spells it, and its line ends with ok, rare or missing.",
    .example = "shardvec vocab corpus.svp --limit 20\n"
               "shardvec vocab corpus.svp --words stimuli.txt",
});

}  // namespace
}  // namespace shardvec::cli
