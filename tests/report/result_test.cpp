#include "report/result.hpp"

#include <cmath>

#include "support/testing.hpp"

namespace shardvec {
namespace {

TEST_CASE("a table takes its cells from nested rows") {
  const Json rows =
      parse_json(R"([{"word": "a", "near": [{"at": [1, 0.5], "new": true}, {"at": null, "new": false}]}])");
  const ResultTable table(rows, {{"word", "../word"}, {"rank", "#"}, {"high", "at/1"}, "new"}, "near");
  CHECK(table.csv() == "word,rank,high,new\n\"a\",1,0.500000,\"yes\"\n\"a\",2,,\"no\"\n");
  CHECK(table.text() == "word  rank    high  new\na        1  0.5000  yes\na        2       -  no\n");
}

TEST_CASE("only resamples give an interval, around the whole corpus's figure") {
  constexpr double kStudent = 4.302653;
  const Figure figure{{9, 1, 2, 3}};
  CHECK(Spread::of_resamples(3).state(figure).high == Approx(9 + kStudent));
  CHECK(Spread::of_resamples(3).state({figure.values, 5, 10}).low == 5);
  CHECK(std::isnan(Spread::of_resamples(4).state({{9, 1, 2, 3, std::nan("")}}).low));
  const Stated of_seeds = Spread{SpreadKind::seeds, 4}.state(figure);
  CHECK((std::isnan(of_seeds.low) && of_seeds.centre == 3.75 && of_seeds.most == 9));
  CHECK(Spread{SpreadKind::bootstrap, 3}.state({{1, 2, 3}}).high == Approx(2 + kStudent));
}

TEST_CASE("a figure that is stated once is in every form, with its item kept as text") {
  const Runs runs{{2, {}}, {"one.bin", "<two>.bin"}, SpreadKind::seeds};
  Result result("axis", "Places", runs, {{"From 'Mr. Cat'.", "Twice."}}, runs.spread());
  Json& items = result.json["items"] = {{{"item", "<b>"}}};
  runs.spread().put(items[0], "place", {{0.25, 0.75}, -1, 1});
  result.headline = "One item.";
  result.main_table = {items, runs.spread().columns({"item"}, "place")};
  result.parts.push_back(
      {"Items", "", result.main_table, interval_chart(items, "place", "Place", [](const Json&) { return 0U; })});

  CHECK(result.json["method"] == "From 'Mr. Cat'. Twice. Figures were averaged over 2 seeds.");
  CHECK(result.json["sentences"].size() == 3);
  CHECK(result.json["runs"] == runs.names);
  CHECK(result.main_table.csv() ==
        "item,place,sd,min,max,spread\n\"<b>\",0.500000,0.353553,0.250000,0.750000,\"seeds\"\n");
  CHECK_THAT(result.text(), says("<b>   0.5000  0.3536"));
  CHECK_THAT(result.page(), says("<title>&#60;b&#62;: 0.5000</title>") && !says("<b>") && !says("<two>"));
}

TEST_CASE("a chart of very many figures keeps its two ends") {
  Json rows;
  for (int row = 0; row < 100; ++row)
    Spread().put(rows.emplace_back(Json{{"item", std::to_string(row)}}), "place", {{static_cast<double>(row)}});
  const std::vector<std::string> names = interval_chart(rows, "place", "", [](const Json&) { return 0U; }).y.categories;
  REQUIRE(names.size() == 61);
  CHECK(std::vector{names[0], names[30], names[31], names[60]} ==
        std::vector<std::string>{"99", "(40 more)", "29", "0"});
}

}  // namespace
}  // namespace shardvec
