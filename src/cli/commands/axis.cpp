#include "analysis/axis.hpp"
#include "cli/runs_command.hpp"

namespace shardvec::cli {
namespace {

struct AxisCommand : RunsCommand<AxisSettings> {
  Result measure(const Runs& runs, const AxisSettings& settings, bool /*for_page*/) const override {
    return place_on_axis(runs, settings, {}, {}, terminal());
  }
};

const bool axis_registered = register_command<AxisCommand>({
    .name = "axis",
    .group = Group::findings,
    .summary = "Place items between two poles",
    .description = "The axis is the mean of the differences of the pairs, such as rich minus poor, and an item's place "
                   "is its cosine with the axis. An item without a vector keeps its row and has no value.",
    .example = "shardvec axis runs/ --poles wealth.csv --items sports.txt --html sports.html",
});

}  // namespace
}  // namespace shardvec::cli
