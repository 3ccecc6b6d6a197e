#include "settings/options.hpp"

#include "core/json.hpp"
#include "support/testing.hpp"

namespace shardvec::test {
namespace {

enum class Shade { light, dark };

struct Inner {
  SHARDVEC_SETTING(double, pause, 90, "A time", in_seconds().needs("log", "to say where"));
};

struct Trial {
  SHARDVEC_SETTING(uint32_t, row_count, 3, "Rows", range(1, 9));
  SHARDVEC_SECTION("Looks");
  SHARDVEC_SETTING(std::optional<Shade>, shade, {}, "A choice", one_of({"light", "dark"}));
  SHARDVEC_GROUP(Inner, inner);
  SHARDVEC_SETTING(std::string, log_path, "", "A file", named("log"));
  SHARDVEC_SETTING(bool, silent, false, "A flag", excludes("log"));
};

}  // namespace

TEST_CASE("one line gives a setting its member, flag, default, key and check") {
  Trial trial;
  Options options;
  options.bind(trial);
  CHECK(options.values().dump() == R"({"row_count":3,"shade":null,"pause":90.0,"log":"","silent":false})");
  CHECK(options.at("row_count").label() == "⟦row-count⟧");
  CHECK(options.at("pause").default_text == "1m30s");
  CHECK(options.at("pause").section == "Looks");

  options.at("shade").store("DARK");
  options.at("pause").store("2m");
  CHECK(trial.shade == Shade::dark);
  CHECK(trial.inner.pause == 120);
  CHECK_THROWS_WITH(options.check_given(), says("⟦pause⟧ needs ⟦log⟧ FILE, to say where"));
  options.at("log").store("a.txt");
  options.at("silent").store("false");
  options.check_given();
  options.at("silent").store("Yes");
  CHECK_THROWS_WITH(options.check_given(), says("exclude each other"));

  CHECK_THROWS_WITH(options.at("row-count").store("10"), says("from 1 to 9"));
  CHECK_THROWS_WITH(check_ranges(Trial{.row_count = 0}), says("⟦row-count⟧ is '0'"));
  CHECK_THROWS_WITH(check_ranges(Inner{.pause = NAN}), says("⟦pause⟧"));
  CHECK_THROWS_WITH(options.at("rowcount"), says("did you mean ⟦row-count⟧"));
}

}  // namespace shardvec::test
