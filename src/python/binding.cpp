// The public API for Python, call for call. Long calls release the GIL and never call back: Python polls a Watch.
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <mutex>

#include "shardvec/shardvec.hpp"

namespace py = pybind11;

namespace shardvec::api {
namespace {

using Texts = std::vector<std::string>;
using GivenSettings = std::map<std::string, Texts>;
using Runs = std::vector<WordVectors>;
using Floats = py::array_t<float, py::array::forcecast>;
template <class T>
using Packed = py::array_t<T, py::array::c_style | py::array::forcecast>;

Settings settings_from(const GivenSettings& given) { return {given.begin(), given.end()}; }

class Watch {
 public:
  using Seen = std::tuple<std::string, std::string, std::uint64_t, std::uint64_t>;

  Monitor monitor() {
    return {[this](const Progress& news) {
              const std::lock_guard lock(mutex_);
              seen_ = {std::string(news.stage), std::string(news.unit), news.done, news.total};
            },
            [this](std::string_view text) {
              const std::lock_guard lock(mutex_);
              warnings_.emplace_back(text);
            },
            &cancelled_};
  }

  void cancel() { cancelled_ = true; }

  std::pair<Seen, std::vector<py::bytes>> poll() {
    const std::lock_guard lock(mutex_);
    const Texts warnings = std::exchange(warnings_, {});
    return {seen_, {warnings.begin(), warnings.end()}};
  }

 private:
  std::mutex mutex_;
  Seen seen_;
  Texts warnings_;
  std::atomic<bool> cancelled_ = false;
};

// Documents, copied as they come, since an iterator may yield one list again and again.
struct Documents {
  Texts texts;
  std::vector<Texts> sentences;
};

std::string_view text_of(py::handle token) {
  if (!py::isinstance<py::str>(token))
    throw py::type_error("a token is " + std::string(py::repr(token)) +
                         ", but must be a str; decode bytes, or convert it with str()");
  Py_ssize_t size = 0;
  const char* letters = PyUnicode_AsUTF8AndSize(token.ptr(), &size);
  if (letters == nullptr) throw py::error_already_set();
  return {letters, static_cast<size_t>(size)};
}

// Nothing once the iterator has ended.
std::optional<Documents> take_documents(const py::iterator& source, bool are_texts) {
  constexpr size_t kBatchBytes = 1 << 20;
  Documents batch;
  for (size_t bytes = 0; bytes < kBatchBytes; ++bytes) {
    const auto document = py::reinterpret_steal<py::object>(PyIter_Next(source.ptr()));
    if (!document && PyErr_Occurred() != nullptr) throw py::error_already_set();
    if (!document) return bytes > 0 ? std::optional(std::move(batch)) : std::nullopt;
    if (py::isinstance<py::str>(document) != are_texts || !py::isinstance<py::iterable>(document)) {
      throw py::type_error("a document is " + std::string(py::repr(document)[py::slice(0, 60, 1)].cast<py::str>()) +
                           ", but each must be " + (are_texts ? "a str, like the first" : "a list of tokens") +
                           "; drop or convert the others");
    }
    if (are_texts) {
      bytes += batch.texts.emplace_back(text_of(document)).size();
      continue;
    }
    Texts& tokens = batch.sentences.emplace_back();
    tokens.reserve(py::len_hint(document));
    for (const py::handle token : document) bytes += tokens.emplace_back(text_of(token)).size() + 1;
  }
  return batch;
}

Floats array_of(MatrixView view, py::handle owner) {
  return {{view.rows, view.dim}, {view.stride * sizeof(float), sizeof(float)}, view.data, owner};
}

template <class T>
py::array_t<T> array_of(std::span<const T> values) {
  // Left to itself, pybind11 before 2.12 finds a stride of 0 under NumPy 2.
  return {{values.size()}, {sizeof(T)}, values.data()};
}

// Rows with gaps between them, as ours are, need no copy.
MatrixView view_of(Floats& rows) {
  constexpr py::ssize_t kValue = sizeof(float);
  if (rows.ndim() != 2) throw py::value_error("vectors must be a matrix, with a row for each word");
  if (rows.size() == 0) return {nullptr, 0, static_cast<size_t>(rows.shape(1)), 0};
  if (rows.strides(1) != kValue || rows.strides(0) < rows.shape(1) * kValue || rows.strides(0) % kValue != 0)
    rows = Floats(rows.attr("copy")());
  return {rows.data(), static_cast<size_t>(rows.shape(0)), static_cast<size_t>(rows.shape(1)),
          static_cast<size_t>(rows.strides(0) / kValue)};
}

// Messages quote files, which need not be UTF-8.
void translate_error(std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param): pybind11's signature
  const auto message = [](const Error& error) { return py::bytes(error.what()).attr("decode")("utf-8", "replace"); };
  try {
    std::rethrow_exception(thrown);
  } catch (const FileError& error) {
    PyErr_SetObject(PyExc_OSError, py::make_tuple(error.error_number(), message(error)).ptr());
  } catch (const OutOfMemory& error) {
    PyErr_SetObject(PyExc_MemoryError, message(error).ptr());
  } catch (const UnknownWord& error) {
    PyErr_SetObject(PyExc_KeyError, message(error).ptr());
  } catch (const Truncated& error) {
    PyErr_SetObject(py::module_::import("shardvec").attr("TruncatedError").ptr(), message(error).ptr());
  } catch (const Stopped& error) {
    PyErr_SetObject(PyExc_TimeoutError, message(error).ptr());
  } catch (const Error& error) {
    PyErr_SetObject(PyExc_ValueError, message(error).ptr());
  }
}

// A function or a method that releases the GIL.
template <class Scope, class Call>
void define_long(Scope& scope, const char* name, Call call) {
  scope.def(name, call, py::call_guard<py::gil_scoped_release>());
}

auto tuple_of(const PackSummary& made) {
  return std::tuple(made.documents, made.sentences, made.tokens, made.vocabulary, made.notes);
}

void bind_packing(py::module_& module) {
  const py::class_<Documents> documents(module, "Documents");
  module.def("take_documents", take_documents);
  py::class_<Packer> packers(module, "Packer");
  packers.def(py::init([](const std::string& output, const GivenSettings& given, Watch& watch) {
                return Packer(output, {.settings = settings_from(given), .monitor = watch.monitor()});
              }),
              py::keep_alive<1, 4>());
  define_long(packers, "add", [](Packer& packer, const Documents& batch) {
    batch.texts.empty() ? packer.add_sentences(batch.sentences) : packer.add_texts(batch.texts);
  });
  define_long(packers, "finish", [](Packer& packer) { return tuple_of(packer.finish()); });
  packers.def("close", [](Packer& packer) { const Packer ended = std::move(packer); });
  define_long(module, "pack",
              [](const Texts& inputs, const std::string& output, const GivenSettings& given, Watch& watch) {
                return tuple_of(pack(inputs, output, {.settings = settings_from(given), .monitor = watch.monitor()}));
              });
  define_long(module, "word_counts",
              [](const std::string& corpus, std::uint64_t least) { return word_counts(corpus, least); });
  define_long(module, "describe", [](const std::string& path, bool verify) { return describe(path, verify); });
}

void bind_vectors(py::module_& module) {
  py::class_<Ngrams>(module, "Ngrams")
      .def(py::init([](std::uint32_t minn, std::uint32_t maxn, const Packed<std::uint32_t>& buckets, Floats rows) {
        return Ngrams({minn, maxn, {buckets.data(), static_cast<size_t>(buckets.size())}, view_of(rows)});
      }))
      .def("parts",
           [](const py::object& self) {
             const Ngrams::Parts parts = self.cast<const Ngrams&>().parts();
             return py::make_tuple(parts.minn, parts.maxn, array_of(parts.row_of_bucket), array_of(parts.rows, self));
           })
      .def("compose",
           [](const Ngrams& ngrams, std::string_view word) { return array_of<float>(ngrams.compose(word)); });
  py::class_<WordVectors> models(module, "Model");
  models
      .def(py::init([](const Texts& words, Floats rows, const std::vector<std::uint64_t>& counts, Floats context,
                       const std::optional<Ngrams>& ngrams, const std::string& report, Floats tree, Floats positions,
                       const std::string& attachment, const WordVectors* resampled) {
        return WordVectors::from_rows(
            words, view_of(rows),
            {counts, view_of(context), ngrams, report, view_of(tree), view_of(positions), attachment, resampled});
      }))
      .def("words",
           [](const WordVectors& vectors) {
             py::list words;
             for (size_t row = 0; row < vectors.size(); ++row) words.append(vectors.word(row));
             return words;
           })
      .def("counts", [](const WordVectors& vectors) { return array_of(vectors.counts()); })
      .def("matrix", [](const py::object& self) { return array_of(self.cast<const WordVectors&>().matrix(), self); })
      .def("context", [](const py::object& self) { return array_of(self.cast<const WordVectors&>().context(), self); })
      .def("tree", [](const py::object& self) { return array_of(self.cast<const WordVectors&>().tree(), self); })
      .def("positions",
           [](const py::object& self) { return array_of(self.cast<const WordVectors&>().positions(), self); })
      .def("attachment", [](const WordVectors& vectors) { return py::bytes(vectors.attachment()); })
      .def("ngrams", &WordVectors::ngrams)
      .def("resamples", &WordVectors::resamples)
      .def("resample", &WordVectors::resample)
      .def("report", &WordVectors::report);
  define_long(models, "save",
              [](const WordVectors& vectors, const std::string& path, const std::string& format, Watch& watch) {
                vectors.save_as(path, format, watch.monitor());
              });
  define_long(module, "load", [](const std::string& path, std::uint32_t limit, bool keep_zeros, Watch& watch) {
    return WordVectors::read(path, watch.monitor(), limit, keep_zeros);
  });
  define_long(module, "train",
              [](const std::string& corpus, const GivenSettings& given, bool keep_context,
                 const std::vector<std::pair<std::string, std::uint64_t>>& words,
                 const std::vector<double>& kept_shares, const std::optional<WordVectors>& start, Watch& watch) {
                return train(corpus, {.settings = settings_from(given),
                                      .monitor = watch.monitor(),
                                      .keep_context = keep_context,
                                      .words = words,
                                      .start = start,
                                      .keep_tree = !words.empty(),
                                      .kept_shares = kept_shares});
              });
  module.def("tree_paths", [](const std::vector<std::pair<std::string, std::uint64_t>>& words) {
    py::list paths;
    for (const auto& [nodes, turns] : tree_paths(words)) paths.append(py::make_tuple(nodes, turns));
    return paths;
  });
  define_long(module, "estimate", [](const std::string& corpus, const GivenSettings& given, Watch& watch) {
    return estimate(corpus, {.settings = settings_from(given), .monitor = watch.monitor()});
  });
}

void bind_analyses(py::module_& module) {
  using Sets = std::vector<std::pair<std::string, Texts>>;
  py::class_<Forms>(module, "Forms")
      .def_readonly("text", &Forms::text)
      .def_readonly("json", &Forms::json)
      .def_readonly("html", &Forms::html);
  define_long(module, "score", [](const WordVectors& vectors, const GivenSettings& given, Watch& watch) {
    return score(vectors, settings_from(given), watch.monitor()).forms;
  });
  define_long(module, "align",
              [](const WordVectors& base, const WordVectors& other, const GivenSettings& given, Watch& watch) {
                const Alignment found = align(base, other, settings_from(given), watch.monitor());
                return std::pair(found.vectors, found.forms);
              });
  define_long(module, "average", [](const Runs& runs, Watch& watch) { return average(runs, watch.monitor()); });
  define_long(module, "stability", [](const Runs& runs, const GivenSettings& given, Watch& watch) {
    return stability(runs, settings_from(given), watch.monitor()).forms;
  });
  define_long(module, "cosines",
              [](const WordVectors& vectors, const std::vector<std::pair<std::string, std::string>>& pairs,
                 Watch& watch) { return cosines(vectors, pairs, watch.monitor()); });
  define_long(module, "similar",
              [](const WordVectors& vectors, const Texts& words, const GivenSettings& given, Watch& watch) {
                return similar(vectors, words, settings_from(given), watch.monitor());
              });
  define_long(module, "curve", [](const std::string& corpus, const GivenSettings& given, Watch& watch) {
    return curve(corpus, settings_from(given), watch.monitor());
  });
  define_long(module, "read_runs",
              [](const std::string& path, Watch& watch) { return read_runs(path, watch.monitor()); });
  define_long(module, "embed", [](const Runs& runs, const Texts& items, const GivenSettings& given, Watch& watch) {
    Embedding found = embed(runs, items, settings_from(given), watch.monitor());
    std::vector<std::vector<float>> rows;
    for (EmbeddedItem& item : found.items) rows.push_back(std::move(item.vector));
    return std::pair(found.forms, rows);
  });
  define_long(module, "predict",
              [](const Runs& runs, const Texts& items, const decltype(RatedItems::targets)& targets,
                 const Texts& new_items, const GivenSettings& given, Watch& watch) {
                return predict(runs, {items, targets}, new_items, settings_from(given), watch.monitor()).forms;
              });
  define_long(
      module, "associate",
      [](const Runs& runs, const Sets& targets, const Sets& attributes, const GivenSettings& given, Watch& watch) {
        const auto named = [](const Sets& sets) {
          std::vector<NamedItems> all;
          for (const auto& [name, items] : sets) all.push_back({name, items});
          return all;
        };
        return associate(runs, named(targets), named(attributes), settings_from(given), watch.monitor()).forms;
      });
  define_long(module, "axis",
              [](const Runs& runs, const std::vector<std::pair<std::string, std::string>>& poles, const Texts& items,
                 const GivenSettings& given,
                 Watch& watch) { return axis(runs, poles, items, settings_from(given), watch.monitor()).forms; });
  define_long(module, "drift",
              [](const std::vector<std::pair<std::string, Runs>>& periods, const Texts& words,
                 const GivenSettings& given, Watch& watch) {
                std::vector<PeriodRuns> all;
                for (const auto& [name, runs] : periods) all.push_back({name, runs});
                return drift(all, words, settings_from(given), watch.monitor()).forms;
              });
  define_long(module, "methods", [](const Texts& records, Watch& watch) {
    const MethodsText found = methods(records, watch.monitor());
    return std::pair(found.paragraph, found.bibtex);
  });
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  py::register_local_exception_translator(translate_error);
  py::class_<Watch>(module, "Watch").def(py::init()).def("cancel", &Watch::cancel).def("poll", &Watch::poll);
  module.def("settings_of", [](std::string_view call) {
    py::list all;
    for (const SettingInfo& info : settings_of(call))
      all.append(py::make_tuple(info.name, info.kind, info.help, info.default_value, info.choices));
    return all;
  });
  bind_packing(module);
  bind_vectors(module);
  bind_analyses(module);
}

}  // namespace shardvec::api
