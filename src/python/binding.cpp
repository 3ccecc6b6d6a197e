// The public API for Python, call for call. Long calls release the GIL and never call back: Python polls a Watch.
#include "python/conversions.hpp"

namespace shardvec::api {
namespace {

using Path = std::filesystem::path;
using Runs = std::vector<WordVectors>;
using CountedWords = std::vector<std::pair<std::string, std::uint64_t>>;
template <class T>
using Packed = py::array_t<T, py::array::c_style | py::array::forcecast>;

// Documents, copied as they come, since an iterator may yield one list again and again.
struct Documents {
  Texts texts;
  std::vector<Texts> sentences;
  std::vector<Texts> fields;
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

// The iterator gives each document with its fields. Nothing once it has ended.
std::optional<Documents> take_documents(const py::iterator& source, bool are_texts) {
  constexpr size_t kBatchBytes = 1 << 20;
  Documents batch;
  for (size_t bytes = 0; bytes < kBatchBytes; ++bytes) {
    const auto record = py::reinterpret_steal<py::object>(PyIter_Next(source.ptr()));
    if (!record && PyErr_Occurred() != nullptr) throw py::error_already_set();
    if (!record) return bytes > 0 ? std::optional(std::move(batch)) : std::nullopt;
    const auto [document, values] = record.cast<std::pair<py::object, py::tuple>>();
    if (py::isinstance<py::str>(document) != are_texts || !py::isinstance<py::iterable>(document)) {
      throw py::type_error("a document is " + std::string(py::repr(document)[py::slice(0, 60, 1)].cast<py::str>()) +
                           ", but each must be " + (are_texts ? "a str, like the first" : "a list of tokens") +
                           "; drop or convert the others");
    }
    Texts& fields = batch.fields.emplace_back();
    for (const py::handle value : values) bytes += fields.emplace_back(text_of(value)).size();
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

// For a call of whose answer Python wants only the forms.
template <class Found, class... Arguments>
auto forms_from(Found (*call)(Arguments...)) {
  return [call](Arguments... arguments) { return call(arguments...).forms; };
}

void bind_packing(py::module_& module) {
  const py::class_<Documents> documents(module, "Documents");
  module.def("take_documents", take_documents);
  py::class_<PackSummary>(module, "Summary").def("parts", [](const PackSummary& made) {
    return std::tuple(made.documents, made.sentences, made.tokens, made.vocabulary, made.notes);
  });
  py::class_<Packer> packers(module, "Packer");
  packers.def(py::init([](const Path& output, const Settings& settings, const Monitor& monitor) {
                return Packer(output, {.settings = settings, .monitor = monitor});
              }),
              py::keep_alive<1, 4>());
  define_long(packers, "add", [](Packer& packer, const Documents& batch) {
    return batch.texts.empty() ? packer.add_sentences(batch.sentences, batch.fields)
                               : packer.add_texts(batch.texts, batch.fields);
  });
  packers.def_static("fields_of", &Packer::fields_of);
  define_long(packers, "finish", &Packer::finish);
  packers.def("close", [](Packer& packer) { const Packer ended = std::move(packer); });
  define_long(module, "pack",
              [](const Texts& inputs, const Path& output, const Settings& settings, const Monitor& monitor) {
                return pack(inputs, output, {.settings = settings, .monitor = monitor});
              });
  define_long(module, "merge", merge);
  define_long(module, "join_phrases", join_phrases);
  define_long(module, "preview", preview);
  define_long(module, "check_words", check_words);
  define_long(module, "word_counts", word_counts);
  define_long(module, "describe", describe);
  py::class_<SentenceReader>(module, "SentenceReader")
      .def(py::init<const Path&, const Texts&, const Monitor&>(), py::call_guard<py::gil_scoped_release>())
      .def("next", &SentenceReader::next);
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
  define_long(models, "save", &WordVectors::save_as);
  define_long(module, "load", [](const Path& path, std::uint32_t limit, bool keep_zeros, const Monitor& monitor) {
    return WordVectors::read(path, monitor, limit, keep_zeros);
  });
  module.def("spellings_of", spellings_of);
  module.def("nearest_rows", [](Floats rows, Floats queries, size_t count, const Monitor& monitor) {
    const std::array views = {view_of(rows), view_of(queries)};
    const py::gil_scoped_release released;
    return nearest_rows(views[0], views[1], count, monitor);
  });
}

// `train` and EpochTrainer's constructor.
template <class Made>
auto training_call(Made (*call)(const Path&, const TrainOptions&)) {
  return
      [call](const Path& corpus, const Settings& settings, bool keep_context, const CountedWords& words,
             const std::vector<double>& kept_shares, const std::optional<WordVectors>& start, const Monitor& monitor) {
        return call(corpus, {.settings = settings,
                             .monitor = monitor,
                             .keep_context = keep_context,
                             .words = words,
                             .start = start,
                             .keep_tree = !words.empty(),
                             .kept_shares = kept_shares});
      };
}

void bind_training(py::module_& module) {
  define_long(module, "train", training_call(train));
  define_long(module, "start_epochs", training_call(EpochTrainer::start));
  py::class_<EpochTrainer> trainers(module, "EpochTrainer");
  define_long(trainers, "train_epoch", &EpochTrainer::train_epoch);
  define_long(trainers, "finished", &EpochTrainer::finished);
  trainers.def("weights", [](const py::object& self) {
    const auto [vectors, context, tree] = self.cast<const EpochTrainer&>().weights();
    return py::make_tuple(array_of(vectors, self), array_of(context, self), array_of(tree, self));
  });
  module.def("tree_paths", [](const CountedWords& words) {
    py::list paths;
    for (const auto& [nodes, turns] : tree_paths(words)) paths.append(py::make_tuple(nodes, turns));
    return paths;
  });
  define_long(module, "estimate", [](const Path& corpus, const Settings& settings, const Monitor& monitor) {
    return estimate(corpus, {.settings = settings, .monitor = monitor});
  });
  define_long(module, "sweep", sweep);
  define_long(module, "read_sweep", read_sweep);
  define_long(module, "submit_training", submit_training);
}

void bind_analyses(py::module_& module) {
  py::class_<Forms>(module, "Forms")
      .def_readonly("text", &Forms::text)
      .def_readonly("json", &Forms::json)
      .def_readonly("html", &Forms::html)
      .def_readonly("tables", &Forms::tables)
      .def_readonly("charts", &Forms::charts);
  py::class_<NamedItems>(module, "NamedItems").def(py::init<std::string, Texts>());
  py::class_<PeriodRuns>(module, "PeriodRuns").def(py::init<std::string, Runs>());
  py::class_<Trials>(module, "Trials").def(py::init<std::vector<NamedItems>, Texts, Texts>());
  py::class_<RatedItems>(module, "RatedItems").def(py::init<Texts, decltype(RatedItems::targets)>());
  define_long(module, "score", forms_from(score));
  define_long(module, "align",
              [](const WordVectors& base, const WordVectors& other, const Settings& settings, const Monitor& monitor) {
                const Alignment found = align(base, other, settings, monitor);
                return std::pair(found.vectors, found.forms);
              });
  define_long(module, "average", average);
  define_long(module, "stability", forms_from(stability));
  define_long(module, "cosines", cosines);
  define_long(module, "similar", similar);
  define_long(module, "analogy", analogy);
  define_long(module, "curve", curve);
  define_long(module, "read_runs", read_runs);
  define_long(module, "embed",
              [](const Runs& runs, const Texts& items, const Settings& settings, const Monitor& monitor) {
                Embedding found = embed(runs, items, settings, monitor);
                std::vector<std::vector<float>> rows;
                for (EmbeddedItem& item : found.items) rows.push_back(std::move(item.vector));
                return std::pair(found.forms, rows);
              });
  define_long(module, "predict", forms_from(predict));
  define_long(module, "predict_choices", forms_from(predict_choices));
  define_long(module, "compare_on_ratings", forms_from(compare_on_ratings));
  define_long(module, "compare_on_choices", forms_from(compare_on_choices));
  define_long(module, "associate", forms_from(associate));
  define_long(module, "axis", forms_from(axis));
  define_long(module, "compare", forms_from(compare));
  py::class_<DocumentScores>(module, "DocumentScores").def("parts", [](const DocumentScores& scores) {
    return py::make_tuple(scores.forms, scores.documents, scores.fields, scores.tokens, scores.known, scores.figures,
                          array_of<float>(scores.values));
  });
  define_long(module, "embed_documents", embed_documents);
  define_long(module, "axis_documents", axis_documents);
  define_long(module, "drift", forms_from(drift));
  define_long(module, "methods", [](const Texts& records, const Monitor& monitor) {
    const MethodsText found = methods(records, monitor);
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
  module.attr("version") = SHARDVEC_VERSION;
  bind_packing(module);
  bind_vectors(module);
  bind_training(module);
  bind_analyses(module);
}

}  // namespace shardvec::api
