// Lists and tables as people save them: each gives the right rows, or a message that names the cause.
#include <fmt/ranges.h>

#include "core/error.hpp"
#include "core/random.hpp"
#include "support/testing.hpp"
#include "text/tables/lists.hpp"
#include "text/tables/word_sets.hpp"

namespace shardvec {
namespace {

using Saved = std::tuple<const char*, std::string, const char*>;

// What was read, or else the message.
template <class Read>
std::string outcome(const char* name, const std::string& bytes, Read read) {
  const test::TempFolder folder;
  try {
    return fmt::format("{}", fmt::join(read(folder.write(name, bytes).string()), "|"));
  } catch (const Error& error) {
    return error.what();
  }
}

Cells listed(const std::string& path) { return read_items(path, {}, "", {}); }
Cells paired(const std::string& path) { return read_pair_words(path, "", {}); }

TEST_CASE("a list gives its items however it was saved") {
  using namespace std::string_literals;
  const auto [name, bytes, items] = GENERATE(values<Saved>({
      {"l.txt", "\xef\xbb\xbftea \r\n\r\nice tea\xc2\xa0", "tea|ice tea"},
      {"l.txt", "\xff\xfe\xe9\0\r\0b\0"s, "é|b"},
      {"l.txt", ";;;;;\n; Words; with notes\n;\n\ntea\n;)\n#tea\n", "tea|;)|#tea"},
      {"l.txt", "// drinks\n% of 2020\ntea\n# hot\nmilk\n", "tea|milk"},
      {"l.txt", "tea\t-2\nice tea\t3\n", "tea|ice tea"},
      {"l.txt", "tea,0.5\nmilk,2\n", "tea|milk"},
      {"l.txt", "1. tea\n2. ice tea\n3. milk\n", "tea|ice tea|milk"},
      {"l.txt", "\"tea\"\n\"milk\"\n", "tea|milk"},
      {"l.txt", "\"Tea\nmilk\"\n\"so\" we said\n", "\"Tea|milk\"|\"so\" we said"},
      {"l.txt", "Yes, it is too hot\nNo, it is not hot\n", "Yes, it is too hot|No, it is not hot"},
      {"l.txt", "item\nroute 66\narea 51\napollo 11\n", "route 66|area 51|apollo 11"},
      {"l.csv", "Sentence\nyes, hot\nno, cold\n", "yes, hot|no, cold"},
      {"l.csv", "\"\",\"price\"\n\"tea\",1.5\n\"milk\",2\n", "tea|milk"},
      {"l.csv", "About,Values\nword,n\n,kg\ntea,1\nmilk,2\ngin,3\n", "tea|milk|gin"},
      {"l.tsv", "My list\t\n\t\ntea\t#DIV/0!\nmilk\t2\ngin\t3\n", "tea|milk|gin"},
      {"l.csv", ",0\n0,tea\n1,milk\n", "tea|milk"},
      {"l.csv", "Drinks\n\nkind;Word;n\nhot;tea;1\n;;\nkind;Word;n\ncold;milk;2\n;Total;3\n", "tea|milk"},
      {"l.tsv", "word\tn\n\"\t9\ntea\t1\n\"\t2\n", "\"|tea|\""},
      {"l.tsv", "word\t3\ntea\t1\n", "word|tea"},
  }));
  CHECK(outcome(name, bytes, listed) == items);
}

TEST_CASE("a list that could be read two ways is refused") {
  const auto [name, bytes, cause] = GENERATE(values<Saved>({
      {"l.txt", "tea, milk, ice tea\n", "commas"},
      {"l.txt", "tea,milk\n", "commas"},
      {"l.txt", "tea; milk; gin;\nale; rum; port\n", "commas"},
      {"l.csv", "tea,milk,gin\n", "one item a line"},
      {"l.txt", "tea 5\nmilk 3\ngin 9\n", "column of numbers"},
      {"l.txt", "#Some hot drinks\ntea\nmilk\n", "comment"},
      {"l.txt", "Drinks:\ntea\nmilk\n", "title"},
      {"l.txt", "my drinks\n\ntea\nmilk\n", "title"},
      {"l.csv", "Drink\ntea\nmilk\n", "header"},
      {"l.csv", "hot,tea\ncold,milk\n", "which column"},
      {"l.txt", "tea\ncaf\xe9\n", "l.txt:2: a byte here is not UTF-8"},
      {"l.txt", "# none yet\n", "holds no item"},
  }));
  CHECK_THAT(outcome(name, bytes, listed), says(cause));
}

TEST_CASE("pairs are found behind labels, numbers and headers") {
  const std::string bytes =
      GENERATE("hot cold\nwet dry\n", "hot - cold\nwet - dry\n", "hot, cold\nwet, dry\n",
               "feel,hot,cold\nfeel,wet,dry\n", "1\thot\tcold\n2\twet\tdry\n", "Word 2;Word 1\ncold;hot\ndry;wet\n",
               "hot vs cold\nwet vs dry\n", "positive,negative,used,agreement\nhot,cold,yes,0.5\nwet,dry,yes,0.25\n");
  CHECK(outcome("p", bytes, paired) == "hot|cold|wet|dry");
}

TEST_CASE("a line that is no pair is refused") {
  const auto [name, bytes, cause] = GENERATE(values<Saved>({
      {"p", "hot cold\nvery wet very dry\nup down\n", "p:2"},
      {"p", "hot,cold\nwet\nup,down\n", "p:2"},
      {"p", "positive,negative\nhot,cold\n", "header"},
      {"p", "a,b,c\nd,e,f\n", "which two"},
  }));
  CHECK_THAT(outcome(name, bytes, paired), says(cause));
}

TEST_CASE("ratings are found under no header, one or two") {
  const auto [target, bytes, expected] = GENERATE(values<Saved>({
      {"2", "tea\t1\nmilk\t2\ngin\t2\n", "tea 1|milk 2|gin 2"},
      {"2", "tea\t１．５\nmilk\t−2\n", "tea 1.5|milk -2"},
      {"2", "drink,heat\ntea,1\nmilk,2\n", "tea 1|milk 2"},
      {"2020", "drink,2019,2020\ntea,5,1\nmilk,6,2\n", "tea 1|milk 2"},
      {"heat", "Words,SIZE,,HEAT,\n,M,SD,SD,M\ntea,5,0.5,0.5,1\nmilk,6,0.5,0.5,2\n", "tea 1|milk 2"},
      {"heat sd", ",heat,heat\nword,mean,sd\ntea,5,1\nmilk,6,2\n", "tea 1|milk 2"},
      {"heat", "\"heat\"\n\"tea\" 1\n\"ice tea\" 2\n", "tea 1|ice tea 2"},
      {"heat", "# word\theat\ntea\t1\nmilk\t2\nMean\t1.5\n", "tea 1|milk 2"},
  }));
  const auto rated = [column = std::string(target)](const std::string& path) {
    Ratings ratings = read_ratings(path, {}, {&column, 1}, "", {});
    for (size_t row = 0; row < ratings.items.size(); ++row)
      ratings.items[row] += fmt::format(" {}", ratings.columns[0].values[row]);
    return ratings.items;
  };
  CHECK(outcome("r.txt", bytes, rated) == expected);
}

TEST_CASE("a named encoding is followed, and every line that is left out is told of") {
  const test::TempFolder folder;
  std::string said;
  const Hooks hooks = {.notify = [&](Level, std::string_view text) { said.append(text); }};
  const Path path = folder.write("l.csv", "Menu\nword,n\ncaf\xe9,1\n# later\ntea,2\nTotal,3\n");
  CHECK(read_items(path, {}, "windows-1252", hooks) == Cells{"café", "tea"});
  for (const char* told : {"titles: 1", "line 2 is taken for the header", "first at line 4", "line 6 is left out"})
    CHECK_THAT(said, says(told));
}

TEST_CASE("any items come back from a quoted table") {
  const Cells pieces = {"a", "é", ",", ";", "\t", "|", "\"", "\n", " ", "# ", "=", "'", "1", "item"};
  for (uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const char separator = ",;\t"[seed % 3];
    Cells items;
    std::string bytes = fmt::format("n{}item\n", separator);
    for (uint32_t row = 0, rows = 1 + random.below(6); row < rows; ++row) {
      std::string& item = items.emplace_back();
      for (uint32_t left = random.below(5); left > 0; --left) item += pieces[random.below(14)];
      item = (seed % 2 == 0 ? "=" : "x") + item + "y";
      if (separator == '\t') std::erase(item, '\t');
      bytes += fmt::format("{}{}{}\n", 10 + row, separator, csv_field(item));
    }
    CAPTURE(bytes);
    REQUIRE(outcome("l.csv", bytes, listed) == fmt::format("{}", fmt::join(items, "|")));
  }
}

}  // namespace
}  // namespace shardvec
