#include "data/csv/csv_reader.hpp"

#include <fmt/format.h>

#include "data/csv/csv_splitter.hpp"
#include "data/fetch/files.hpp"
#include "data/table/table_limits.hpp"

namespace moviola {
namespace {

class CsvPass {
 public:
  CsvPass(const ByteSource& bytes, const ReadOptions& options, RowCollector& rows)
      : bytes_(bytes), decoder_(options.encoding, bytes.name), rows_(rows), separator_(options.separator) {}

  /// Returns the separator.
  char run() {
    std::size_t seen = 0;
    bytes_.read([&](std::string_view block) {
      if (!decoder_.decode(block, text_)) refuse_encoding();
      if (text_.size() >= wanted_) split(false);
      // The first blocks tell about how many rows there are.
      if (seen < kEstimateBytes && seen + block.size() >= kEstimateBytes) {
        rows_.expect_more(1.05 * static_cast<double>(bytes_.size) / kEstimateBytes);
      }
      seen += block.size();
    });
    if (!decoder_.complete()) refuse_encoding();
    split(true);
    return separator_;
  }

 private:
  static constexpr std::size_t kSampleBytes = 32'768;
  static constexpr std::size_t kEstimateBytes = kMiB / 4;

  [[noreturn]] void refuse_encoding() const { decoder_.refuse(splitter_ ? splitter_->line() : 1, text_); }

  void start() {
    // UTF-16 without a byte-order mark is valid UTF-8, with a zero beside each letter.
    if (std::string_view(text_).substr(0, 2).find('\0') != std::string::npos) decoder_.refuse(1, "");
    // Excel's own convention: a first line such as "sep=;".
    if (text_.starts_with("sep=") && text_.find_first_of("\r\n") == 5 && text_.find_first_of(",;\t|") == 4) {
      if (separator_ == 0) separator_ = text_[4];
      text_.erase(0, 5);
    }
    if (separator_ == 0) separator_ = infer_separator(std::string_view(text_).substr(0, kSampleBytes));
    splitter_ = std::make_unique<CsvSplitter>(separator_, bytes_.name);
  }

  void split(bool last) {
    if (!splitter_) start();
    text_.erase(
        0, splitter_->split(text_, last, [&](std::size_t line, auto fields) { rows_.add(line, fields); }));
    if (text_.size() > kMaxRowBytes) {
      throw InputError(fmt::format("{}:{}: this row is past the limit of {} MiB; is a quote left open?",
                                   bytes_.name, splitter_->line(), kMaxRowBytes / kMiB));
    }
    // Doubling keeps the time linear when one row spans many blocks.
    wanted_ = std::min(2 * text_.size(), kMaxRowBytes + 1);
  }

  const ByteSource& bytes_;
  TextDecoder decoder_;
  RowCollector& rows_;
  char separator_;
  std::unique_ptr<CsvSplitter> splitter_;
  std::string text_;
  std::size_t wanted_ = kSampleBytes;
};

}  // namespace

LoadedTable read_csv(const ByteSource& bytes, const ReadOptions& options, FieldReading reading) {
  char separator = 0;
  const RowSource source{bytes.name,
                         [&](RowCollector& rows) { separator = CsvPass(bytes, options, rows).run(); },
                         [&] { return separator == ','; }};
  LoadedTable loaded = build_table(source, options, reading);
  auto& settings = loaded.files.front().settings;
  settings.insert(settings.begin(),
                  {{"encoding", options.encoding}, {"separator", std::string(separator_name(separator))}});
  return loaded;
}

}  // namespace moviola
