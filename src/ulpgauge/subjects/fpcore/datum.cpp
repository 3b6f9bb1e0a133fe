// The grammar is a flat run of tokens, and the open lists wait on a stack of our own, so that no
// nesting can overflow the call stack before it is refused.
#include "ulpgauge/subjects/fpcore/datum.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <tao/pegtl.hpp>

#include "ulpgauge/support/text.hpp"

namespace ulpgauge::fpcore {
namespace {

namespace peg = tao::pegtl;

struct Comment : peg::seq<peg::one<';'>, peg::star<peg::not_one<'\n', '\r'>>> {};
struct Open : peg::one<'(', '['> {};
struct Close : peg::one<')', ']'> {};
struct Letter : peg::sor<peg::seq<peg::one<'\\'>, peg::any>, peg::not_one<'"'>> {};
struct String : peg::seq<peg::one<'"'>, peg::star<Letter>, peg::one<'"'>> {};
struct Mark : peg::one<'~', '!', '@', '$', '%', '^', '&', '*', '_', '-', '+', '=', '<', '>', '.',
                       '?', '/', ':', '#'> {};
struct Atom : peg::plus<peg::sor<peg::alnum, Mark>> {};
struct Stray : peg::sor<peg::utf8::any, peg::any> {};
struct File : peg::seq<peg::opt<peg::utf8::bom>,
                       peg::star<peg::sor<peg::space, Comment, Open, Close, String, Atom, Stray>>> {
};

/// The whole file, and then the lists that are open. Such a list's text is its bracket.
using Stack = std::vector<Datum>;

template <class Input> Datum token(const Input& in, Datum::Kind kind) {
  const auto& place = in.iterator();
  return {kind, in.string(), {}, place.line, place.column};
}

template <class Rule> struct Action : peg::nothing<Rule> {};

template <> struct Action<Open> {
  template <class Input> static void apply(const Input& in, Stack& stack) {
    stack.push_back(token(in, Datum::Kind::list));
    if (stack.size() > max_depth + 1) {
      throw Malformed(stack.back(), fmt::format("lists are nested more than {} deep", max_depth));
    }
  }
};

template <> struct Action<Close> {
  template <class Input> static void apply(const Input& in, Stack& stack) {
    const Datum close = token(in, Datum::Kind::atom);
    if (stack.size() == 1) {
      throw Malformed(close, quote(close.text) + " closes nothing");
    }
    Datum list = std::move(stack.back());
    stack.pop_back();
    if ((list.text == "(") != (close.text == ")")) {
      throw Malformed(close, fmt::format("{} does not match the {} on line {}", quote(close.text),
                                         quote(list.text), list.line));
    }
    stack.back().items.push_back(std::move(list));
  }
};

template <> struct Action<String> {
  template <class Input> static void apply(const Input& in, Stack& stack) {
    Datum string = token(in, Datum::Kind::string);
    std::string plain;
    for (std::size_t k = 1; k + 1 < string.text.size(); ++k) {
      k += string.text[k] == '\\' ? 1U : 0U;
      plain += string.text[k];
    }
    string.text = std::move(plain);
    stack.back().items.push_back(std::move(string));
  }
};

template <> struct Action<Atom> {
  template <class Input> static void apply(const Input& in, Stack& stack) {
    const Datum& atom = stack.back().items.emplace_back(token(in, Datum::Kind::atom));
    if (atom.text.size() > max_atom_bytes) {
      throw Malformed(atom, fmt::format("a name or number has over {} characters", max_atom_bytes));
    }
  }
};

template <> struct Action<Stray> {
  template <class Input> static void apply(const Input& in, Stack& /*stack*/) {
    const Datum stray = token(in, Datum::Kind::atom);
    throw Malformed(stray, stray.text == "\"" ? "this string is never closed"
                                              : quote(stray.text) + " has no place in FPCore");
  }
};

} // namespace

bool Datum::is_numeral() const {
  std::string_view rest = text;
  rest.remove_prefix(rest.starts_with('+') || rest.starts_with('-') ? 1 : 0);
  rest.remove_prefix(rest.starts_with('.') ? 1 : 0);
  return kind == Kind::atom && !rest.empty() && rest[0] >= '0' && rest[0] <= '9';
}

std::vector<Datum> read_data(std::string_view text) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw Malformed({.line = 1, .column = 1}, "the file is in UTF-16; save it as UTF-8");
  }
  Stack stack(1);
  peg::memory_input in(text.data(), text.size(), "");
  peg::parse<File, Action>(in, stack);
  if (stack.size() > 1) {
    throw Malformed(stack.back(), "this " + quote(stack.back().text) + " is never closed");
  }
  return std::move(stack.front().items);
}

} // namespace ulpgauge::fpcore
