#include "ulpgauge/io/json_tree.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "ulpgauge/support/error.hpp"
#include "ulpgauge/support/text.hpp"

namespace ulpgauge {
namespace {

using Kind = JsonTree::Kind;
using Library = nlohmann::json;

/// The library's message, without its error code, its place and its echo of the input.
std::string cause_in(std::string_view message) {
  const std::size_t dash = message.find(" - ");
  message.remove_prefix(dash == std::string_view::npos ? message.find(' ') + 1 : dash + 3);
  return printable(message.substr(0, std::min<std::size_t>(message.find("; last read"), 160)));
}

[[noreturn]] void refuse_at(std::string_view source, std::size_t offset, const std::string& file,
                            const std::string& cause) {
  const std::string_view read = source.substr(0, offset);
  throw InputError(fmt::format("{}:{}", file, 1 + std::count(read.begin(), read.end(), '\n')),
                   "malformed JSON: " + cause);
}

/// Receives the parser's events.
class TreeBuilder {
public:
  TreeBuilder(std::string_view source, std::string file)
      : source_(source), file_(std::move(file)) {}

  JsonTree take() { return std::move(open_.front().children.at(0)); }

  bool null() { return add(Kind::null, ""); }
  bool boolean(bool value) { return add(Kind::boolean, value ? "true" : "false"); }
  bool number_integer(std::int64_t value) { return add(Kind::number, std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) { return add(Kind::number, std::to_string(value)); }
  bool number_float(double value, const std::string& /*spelling*/) {
    return add(Kind::number, fmt::format("{}", value));
  }
  bool string(std::string& value) { return add(Kind::string, std::move(value)); }
  static bool binary(Library::binary_t& /*value*/) { return false; }
  bool key(std::string& name) {
    key_ = std::move(name);
    return true;
  }
  bool start_object(std::size_t /*size*/) { return open(Kind::object); }
  bool start_array(std::size_t /*size*/) { return open(Kind::array); }
  bool end_array() { return close(); }
  bool end_object() {
    refuse_repeated_keys();
    return close();
  }
  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const std::exception& error) const {
    refuse_at(source_, position - 1, file_, cause_in(error.what()));
  }

private:
  JsonTree next(Kind kind, std::string text) {
    if (++values_ > JsonTree::max_values) {
      throw InputError(file_, fmt::format("more than {} values", JsonTree::max_values));
    }
    return {kind, std::move(text), std::exchange(key_, {}), {}};
  }

  bool add(Kind kind, std::string text) {
    open_.back().children.push_back(next(kind, std::move(text)));
    return true;
  }

  bool open(Kind kind) {
    if (open_.size() > JsonTree::max_depth) {
      throw InputError(file_, fmt::format("nested more than {} deep", JsonTree::max_depth));
    }
    open_.push_back(next(kind, ""));
    return true;
  }

  bool close() {
    JsonTree finished = std::move(open_.back());
    open_.pop_back();
    open_.back().children.push_back(std::move(finished));
    return true;
  }

  void refuse_repeated_keys() const {
    std::vector<std::string_view> keys;
    keys.reserve(open_.back().children.size());
    for (const JsonTree& member : open_.back().children) {
      keys.emplace_back(member.key);
    }
    std::sort(keys.begin(), keys.end());
    if (const auto twice = std::adjacent_find(keys.begin(), keys.end()); twice != keys.end()) {
      throw InputError(file_, fmt::format("an object has the field {} twice", quote(*twice)));
    }
  }

  std::string_view source_;
  std::string file_;
  std::string key_;
  std::size_t values_ = 0;
  /// The unfinished containers, outermost first, below one that receives the document.
  std::vector<JsonTree> open_{1};
};

std::string literal(const std::string& text) {
  return Library(text).dump(-1, ' ', false, Library::error_handler_t::replace);
}

/// A histogram's bin, say, reads best on one line.
bool fits_one_line(const JsonTree& tree) {
  return tree.children.size() <= 4 &&
         std::all_of(tree.children.begin(), tree.children.end(), [](const JsonTree& child) {
           return child.children.empty() && child.text.size() <= 32;
         });
}

void print(const JsonTree& tree, std::size_t indent, std::string& out) {
  switch (tree.kind) {
  case Kind::null: out += "null"; return;
  case Kind::boolean:
  case Kind::number: out += tree.text; return;
  case Kind::string: out += literal(tree.text); return;
  case Kind::array:
  case Kind::object: break;
  }
  const bool is_object = tree.kind == Kind::object;
  const std::string outer = fits_one_line(tree) ? "" : '\n' + std::string(indent, ' ');
  const std::string inner = outer.empty() ? "" : outer + "  ";
  out += is_object ? '{' : '[';
  for (const JsonTree& child : tree.children) {
    if (&child != tree.children.data()) {
      out += inner.empty() ? ", " : ",";
    }
    out += inner;
    out += is_object ? literal(child.key) + ": " : "";
    print(child, indent + 2, out);
  }
  out += outer;
  out += is_object ? '}' : ']';
}

} // namespace

JsonTree parse_json(std::string_view text, const std::string& file) {
  TreeBuilder builder(text, file);
  // The library would take a zero byte for the end of the text.
  if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
    refuse_at(text, zero, file, "a zero byte; is the file UTF-8?");
  }
  Library::sax_parse(text, &builder);
  return builder.take();
}

std::string print_json(const JsonTree& tree) {
  std::string out;
  print(tree, 0, out);
  return out;
}

} // namespace ulpgauge
