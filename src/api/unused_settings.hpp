// Settings for reading files, given to a call that reads none.
#pragma once

#include "core/error.hpp"
#include "settings/options.hpp"
#include "shardvec/options.hpp"

namespace shardvec::api {

template <class Group>
void refuse_unused(Group group, const Settings& settings, std::string_view why) {
  Options options;
  options.bind(group);
  for (const Option& option : options.all()) {
    const auto given = settings.find(option.key());
    if (given != settings.end() && given->second.texts() != SettingValue(false).texts())
      fail<UsageError>("{} {}", option.key(), why);
  }
}

}  // namespace shardvec::api
