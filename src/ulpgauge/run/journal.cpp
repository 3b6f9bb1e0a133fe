#include "ulpgauge/run/journal.hpp"

#include <bit>
#include <charconv>

#include "ulpgauge/support/error.hpp"

namespace ulpgauge {
namespace {

class Writer {
public:
  void number(std::uint64_t value) { text_ += std::to_string(value) + ' '; }
  template <class Item> void size(const std::vector<Item>& items) { number(items.size()); }

  void histogram(const std::map<Bin, std::uint64_t>& bins) {
    number(bins.size());
    for (const auto& [bin, count] : bins) {
      number(bin);
      number(count);
    }
  }

  void coordinate(double value) { number(std::bit_cast<std::uint64_t>(value)); }
  void presence(const std::optional<Candidate>& candidate) { number(candidate ? 1 : 0); }

  [[nodiscard]] const std::string& text() const { return text_; }

private:
  std::string text_;
};

class Reader {
public:
  explicit Reader(std::string_view text) : text_(text) {}

  template <class Integer> void number(Integer& value) {
    const char* const end = text_.data() + text_.size();
    const auto [stop, failure] = std::from_chars(text_.data(), end, value);
    if (failure != std::errc() || stop == end || *stop != ' ') {
      throw InputError("the journal is malformed");
    }
    text_ = {stop + 1, end};
  }

  template <class Item> void size(std::vector<Item>& items) { items.resize(count()); }

  void histogram(std::map<Bin, std::uint64_t>& bins) {
    for (std::size_t left = count(); left > 0; --left) {
      Bin bin = 0;
      number(bin);
      number(bins[bin]);
    }
  }

  void coordinate(double& value) {
    std::uint64_t bits = 0;
    number(bits);
    value = std::bit_cast<double>(bits);
  }

  void presence(std::optional<Candidate>& candidate) {
    if (count() != 0) {
      candidate.emplace();
    }
  }

private:
  std::size_t count() {
    std::size_t value = 0;
    number(value);
    if (value > text_.size()) {
      throw InputError("the journal is cut short");
    }
    return value;
  }

  std::string_view text_;
};

/// The layout of a journal. With a Writer this encodes it, and with a Reader it decodes it.
template <class Codec, class Records> void serialise(Codec& codec, Records& journal) {
  codec.size(journal);
  for (auto& stage : journal) {
    codec.number(stage.jobs);
    codec.number(stage.samples);
    codec.number(stage.jobs_done);
    codec.size(stage.tally);
    for (auto& tally : stage.tally) {
      codec.number(tally.counted);
      codec.number(tally.excluded);
      codec.number(tally.unresolved);
      codec.number(tally.exceeded);
      codec.histogram(tally.histogram);
      codec.presence(tally.worst);
      if (tally.worst) {
        codec.number(tally.worst->rank);
        codec.number(tally.worst->number);
        codec.size(tally.worst->point);
        for (auto& coordinate : tally.worst->point) {
          codec.coordinate(coordinate);
        }
      }
    }
  }
}

} // namespace

std::string encode(const Journal& journal) {
  Writer writer;
  serialise(writer, journal);
  return writer.text();
}

Journal decode_journal(std::string_view text) {
  Reader reader(text);
  Journal journal;
  serialise(reader, journal);
  return journal;
}

} // namespace ulpgauge
