// A spreadsheet with named columns, whose cells may hold sentences.
#pragma once

#include "core/hooks.hpp"
#include "vectors/sheet.hpp"

namespace shardvec {

class ItemTable {
 public:
  // The header is the first row that has one of the `headings` and at least `columns` cells, by whichever separator
  // gives it most. Keeps the rows below it that meet the conditions, which are those of `pack --where`.
  ItemTable(const std::string& path, std::string_view text, std::span<const std::string> headings, size_t columns,
            const std::vector<std::string>& conditions, const Hooks& hooks);

  // Without a header, the first of the widest rows.
  const Cells& header() const { return header_; }
  const std::vector<SheetRow>& rows() const { return rows_; }
  char separator() const { return separator_; }

  // Whatever the case. Refuses a heading that two columns have.
  std::optional<size_t> find_column(std::string_view heading) const;
  // Refuses a missing one too, and names the `option` that asked for it.
  size_t column(std::string_view heading, std::string_view option) const;

 private:
  void find_header(std::string_view text, std::span<const std::string> headings, size_t columns);
  void choose_rows(const std::vector<std::string>& conditions, const Hooks& hooks);

  std::string path_;
  char separator_ = ',';
  bool has_header_ = false;
  Cells header_;
  std::vector<SheetRow> rows_;
};

}  // namespace shardvec
