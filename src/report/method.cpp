#include "report/method.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/version.hpp"

namespace shardvec {
namespace {

struct CitedWork {
  std::string_view key;
  std::string_view in_text;
  std::string_view kind;
  std::string_view authors;
  std::string_view title;
  std::string_view venue;
};

constexpr std::array<CitedWork, 17> kCitedWorks = {{
    {"antoniak2018", "Antoniak & Mimno, 2018", "article", "Antoniak, Maria and Mimno, David",
     "Evaluating the Stability of Embedding-based Word Similarities",
     "Transactions of the Association for Computational Linguistics"},
    {"arora2017", "Arora et al., 2017", "inproceedings", "Arora, Sanjeev and Liang, Yingyu and Ma, Tengyu",
     "A Simple but Tough-to-Beat Baseline for Sentence Embeddings",
     "International Conference on Learning Representations"},
    {"benjamini1995", "Benjamini & Hochberg, 1995", "article", "Benjamini, Yoav and Hochberg, Yosef",
     "Controlling the False Discovery Rate: A Practical and Powerful Approach to Multiple Testing",
     "Journal of the Royal Statistical Society, Series B"},
    {"bojanowski2017", "Bojanowski et al., 2017", "article",
     "Bojanowski, Piotr and Grave, Edouard and Joulin, Armand and Mikolov, Tomas",
     "Enriching Word Vectors with Subword Information",
     "Transactions of the Association for Computational Linguistics"},
    {"caliskan2017", "Caliskan et al., 2017", "article", "Caliskan, Aylin and Bryson, Joanna J. and Narayanan, Arvind",
     "Semantics Derived Automatically from Language Corpora Contain Human-like Biases", "Science"},
    {"hamilton2016", "Hamilton et al., 2016", "inproceedings",
     "Hamilton, William L. and Leskovec, Jure and Jurafsky, Dan",
     "Diachronic Word Embeddings Reveal Statistical Laws of Semantic Change",
     "Proceedings of the 54th Annual Meeting of the Association for Computational Linguistics"},
    {"hoerl1970", "Hoerl & Kennard, 1970", "article", "Hoerl, Arthur E. and Kennard, Robert W.",
     "Ridge Regression: Biased Estimation for Nonorthogonal Problems", "Technometrics"},
    {"khodak2018", "Khodak et al., 2018", "inproceedings",
     "Khodak, Mikhail and Saunshi, Nikunj and Liang, Yingyu and Ma, Tengyu and Stewart, Brandon and Arora, Sanjeev",
     "A La Carte Embedding: Cheap but Effective Induction of Semantic Feature Vectors",
     "Proceedings of the 56th Annual Meeting of the Association for Computational Linguistics"},
    {"kozlowski2019", "Kozlowski et al., 2019", "article", "Kozlowski, Austin C. and Taddy, Matt and Evans, James A.",
     "The Geometry of Culture: Analyzing the Meanings of Class through Word Embeddings",
     "American Sociological Review"},
    {"mcfadden1974", "McFadden, 1974", "incollection", "McFadden, Daniel",
     "Conditional Logit Analysis of Qualitative Choice Behavior", "Frontiers in Econometrics"},
    {"mikolov2013a", "Mikolov et al., 2013a", "article",
     "Mikolov, Tomas and Chen, Kai and Corrado, Greg and Dean, Jeffrey",
     "Efficient Estimation of Word Representations in Vector Space", "arXiv:1301.3781"},
    {"mikolov2013b", "Mikolov et al., 2013b", "inproceedings",
     "Mikolov, Tomas and Sutskever, Ilya and Chen, Kai and Corrado, Greg and Dean, Jeffrey",
     "Distributed Representations of Words and Phrases and their Compositionality",
     "Advances in Neural Information Processing Systems"},
    {"mikolov2018", "Mikolov et al., 2018", "inproceedings",
     "Mikolov, Tomas and Grave, Edouard and Bojanowski, Piotr and Puhrsch, Christian and Joulin, Armand",
     "Advances in Pre-Training Distributed Word Representations",
     "Proceedings of the Eleventh International Conference on Language Resources and Evaluation"},
    {"ji2016", "Ji et al., 2016", "article", "Ji, Shihao and Satish, Nadathur and Li, Sheng and Dubey, Pradeep",
     "Parallelizing {Word2Vec} in Shared and Distributed Memory", "arXiv:1604.04661"},
    {"richie2019", "Richie et al., 2019", "article", "Richie, Russell and Zou, Wanling and Bhatia, Sudeep",
     "Predicting High-Level Human Judgment Across Diverse Behavioral Domains", "Collabra: Psychology"},
    {"rodriguez2023", "Rodriguez et al., 2023", "article",
     "Rodriguez, Pedro L. and Spirling, Arthur and Stewart, Brandon M.",
     "Embedding Regression: Models for Context-Specific Description and Inference",
     "American Political Science Review"},
    {"schonemann1966", "Schönemann, 1966", "article", R"(Sch{\"o}nemann, Peter H.)",
     "A Generalized Solution of the Orthogonal {Procrustes} Problem", "Psychometrika"},
}};

std::string bibtex_entry(const CitedWork& work) {
  return fmt::format("@{}{{{},\n  author = {{{}}},\n  title = {{{}}},\n  {} = {{{}}},\n  year = {{{}}}\n}}\n",
                     work.kind, work.key, work.authors, work.title, work.kind == "article" ? "journal" : "booktitle",
                     work.venue, work.key.substr(work.key.find_first_of("12"), 4));
}

}  // namespace

Method& Method::add(std::string sentence) {
  sentences.push_back(std::move(sentence));
  return *this;
}

Method& Method::add(const Method& later) {
  sentences.insert(sentences.end(), later.sentences.begin(), later.sentences.end());
  return *this;
}

std::string Method::text() const { return fmt::format("{}", fmt::join(sentences, " ")); }

std::string Method::bibtex() const {
  std::map<size_t, std::string> entries;
  for (const CitedWork& work : kCitedWorks) {
    if (const size_t at = text().find(work.in_text); at != std::string::npos) entries[at] = bibtex_entry(work);
  }
  std::string all;
  for (const auto& entry : entries) all += (all.empty() ? "" : "\n") + entry.second;
  return all;
}

std::string cite(std::string_view key) {
  const auto* work = std::ranges::find(kCitedWorks, key, &CitedWork::key);
  if (work == kCitedWorks.end()) fail("there is no reference named '{}'", key);
  return std::string(work->in_text);
}

Json record_of(std::string_view command, const Method& method) {
  return {{"command", command}, {"version", version()}, {"method", method.text()}, {"sentences", method.sentences}};
}

}  // namespace shardvec
