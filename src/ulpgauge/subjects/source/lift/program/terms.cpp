#include "ulpgauge/subjects/source/lift/program/terms.hpp"

#include <algorithm>
#include <unordered_set>

#include "ulpgauge/subjects/source/lift/program/limits.hpp"

namespace ulpgauge::lifter {

std::size_t Terms::Hash::operator()(const TermData& data) const {
  std::uint64_t hash = data.value;
  for (const std::uint64_t word :
       {std::uint64_t{data.first} << 32U | data.second,
        std::uint64_t{data.width} << 8U | static_cast<std::uint8_t>(data.kind)}) {
    hash = (hash ^ hash >> 31U) * 0x9e3779b97f4a7c15U + word;
  }
  return hash;
}

Terms::Terms() {
  integer(1, 0);
  integer(1, 1);
}

void Terms::spend(std::uint64_t steps) {
  steps_ += steps;
  if (steps_ > most_steps) {
    throw LimitError{"steps of the interpreter", most_steps};
  }
}

Term Terms::make(const TermData& data) {
  const auto [place, is_new] = numbers_.try_emplace(data, static_cast<Term>(data_.size()));
  if (is_new) {
    data_.push_back(data);
    spend(1);
  }
  return place->second;
}

Term Terms::integer(unsigned width, std::uint64_t bits) {
  if (width <= 64) {
    return make({Kind::integer, width, bits & low_bits(width)});
  }
  std::vector<Term> words;
  for (unsigned done = 0; done < width; done += 64) {
    words.push_back(integer(std::min(64U, width - done), done == 0 ? bits : 0));
  }
  return join(words);
}

Term Terms::extract(Term term, unsigned offset, unsigned width) {
  const TermData data = data_[term];
  if (width == data.width) {
    return term;
  }
  if (width == 0) {
    return undefined(0);
  }
  switch (data.kind) {
  case Kind::undefined:
  case Kind::opaque: return make({data.kind, width, data.value});
  case Kind::integer: return integer(width, data.value >> offset);
  case Kind::slice: return make({Kind::slice, width, data.value + offset, data.first});
  case Kind::choice:
    return transform(term, [&](Term leaf) { return extract(leaf, offset, width); });
  case Kind::pair: break;
  default: return make({Kind::slice, width, offset, term});
  }
  std::vector<Term> parts;
  unsigned start = 0;
  for (const Term piece : pieces(term)) {
    const unsigned from = std::max(start, offset);
    const unsigned to = std::min(start + data_[piece].width, offset + width);
    if (from < to) {
      parts.push_back(extract(piece, from - start, to - from));
    }
    start += data_[piece].width;
  }
  return join(parts);
}

Term Terms::insert(Term term, unsigned offset, Term part) {
  const unsigned end = offset + width(part);
  return join(std::array{extract(term, 0, offset), part, extract(term, end, width(term) - end)});
}

std::vector<Term> Terms::pieces(Term term) const {
  std::vector<Term> list;
  for (; is(term, Kind::pair); term = data_[term].second) {
    list.push_back(data_[term].first);
  }
  list.push_back(term);
  return list;
}

/// Makes neighbours one piece, if they can be.
bool Terms::fuse(Term& low, Term high) {
  const TermData a = data_[low];
  const TermData b = data_[high];
  const unsigned sum = a.width + b.width;
  if (a.kind != b.kind) {
    return false;
  }
  if (a.kind == Kind::undefined) {
    low = undefined(sum);
  } else if (a.kind == Kind::integer && sum <= 64) {
    low = integer(sum, a.value | b.value << a.width);
  } else if (a.kind == Kind::slice && a.first == b.first && a.value + a.width == b.value) {
    low = extract(a.first, static_cast<unsigned>(a.value), sum);
  } else {
    return false;
  }
  return true;
}

Term Terms::join(std::span<const Term> parts) {
  std::vector<Term> list;
  for (const Term part : parts) {
    for (const Term piece : pieces(part)) {
      if (width(piece) > 0 && (list.empty() || !fuse(list.back(), piece))) {
        list.push_back(piece);
      }
    }
  }
  if (list.empty()) {
    return undefined(0);
  }
  spend(list.size() - 1);
  Term rest = list.back();
  for (std::size_t k = list.size() - 1; k-- > 0;) {
    rest = make({Kind::pair, width(list[k]) + width(rest), 0, list[k], rest});
  }
  return rest;
}

Term Terms::zip(Term a, Term b, const Binary& combine) {
  std::vector<Term> left = pieces(a);
  std::vector<Term> right = pieces(b);
  std::vector<Term> parts;
  const auto take = [&](std::vector<Term>& list, std::size_t& k, unsigned bits) {
    const Term piece = list[k];
    list[k] = extract(piece, bits, width(piece) - bits);
    k += bits == width(piece) ? 1U : 0U;
    return extract(piece, 0, bits);
  };
  for (std::size_t i = 0, j = 0; i < left.size() && j < right.size();) {
    const unsigned bits = std::min(width(left[i]), width(right[j]));
    const Term x = take(left, i, bits);
    parts.push_back(combine(x, take(right, j, bits)));
  }
  return join(parts);
}

std::vector<Term> Terms::lanes(Term term, unsigned lane_width) {
  std::vector<Term> list;
  for (unsigned offset = 0; offset < width(term); offset += lane_width) {
    list.push_back(extract(term, offset, lane_width));
  }
  return list;
}

std::uint64_t Terms::top(Term term) const {
  return is(term, Kind::choice) ? data_[term].value : ~std::uint64_t{0};
}

Term Terms::arm(Term term, std::uint64_t variable, bool holds) const {
  if (top(term) != variable) {
    return term;
  }
  return holds ? data_[term].first : data_[term].second;
}

Term Terms::choice(std::uint64_t variable, Term then, Term otherwise) {
  return then == otherwise ? then : make({Kind::choice, width(then), variable, then, otherwise});
}

Term Terms::choose(Term condition, Term then, Term otherwise) {
  if (condition == yes || then == otherwise) {
    return then;
  }
  if (condition == no) {
    return otherwise;
  }
  if (then == yes && otherwise == no) {
    return condition;
  }
  const TermData key{Kind::choice, 0, condition, then, otherwise};
  if (const auto found = chosen_.find(key); found != chosen_.end()) {
    return found->second;
  }
  spend(1);
  const std::uint64_t v = std::min({top(condition), top(then), top(otherwise)});
  const auto side = [&](bool holds) {
    return choose(arm(condition, v, holds), arm(then, v, holds), arm(otherwise, v, holds));
  };
  const Term first = side(true);
  return chosen_[key] = choice(v, first, side(false));
}

Term Terms::simplified(Term condition, Term care) {
  if (!is(condition, Kind::choice) || !is(care, Kind::choice)) {
    return condition;
  }
  const TermData key{Kind::choice, 0, 0, condition, care};
  if (const auto found = simplified_.find(key); found != simplified_.end()) {
    return found->second;
  }
  spend(1);
  const std::uint64_t v = std::min(top(condition), top(care));
  const auto side = [&](bool holds) {
    return simplified(arm(condition, v, holds), arm(care, v, holds));
  };
  Term result = no;
  if (arm(care, v, true) == no || arm(care, v, false) == no) {
    result = side(arm(care, v, false) == no);
  } else if (top(condition) != v) {
    result = simplified(condition, either(arm(care, v, true), arm(care, v, false)));
  } else {
    const Term first = side(true);
    result = choice(v, first, side(false));
  }
  return simplified_[key] = result;
}

Term Terms::transform(Term term, const Unary& replace) {
  if (!is(term, Kind::choice)) {
    return replace(term);
  }
  std::unordered_map<Term, Term> done;
  const Unary visit = [&](Term part) {
    if (const auto found = done.find(part); found != done.end()) {
      return found->second;
    }
    spend(1);
    const TermData data = data_[part];
    if (data.kind != Kind::choice) {
      return done[part] = replace(part);
    }
    const Term first = visit(data.first);
    const Term second = visit(data.second);
    return done[part] = data.value < std::min(top(first), top(second))
                            ? choice(data.value, first, second)
                            : choose(variable(data.value), first, second);
  };
  return visit(term);
}

Term Terms::transform(Term a, Term b, const Binary& combine) {
  return transform(a, [&](Term x) { return transform(b, [&](Term y) { return combine(x, y); }); });
}

std::vector<Term> Terms::reachable(Term term) {
  std::vector<Term> list{term};
  std::unordered_set<Term> seen;
  for (std::size_t k = 0; k < list.size(); ++k) {
    const TermData data = data_[list[k]];
    for (const Term next : {data.first, data.second}) {
      if (data.kind == Kind::choice && seen.insert(next).second) {
        list.push_back(next);
      }
    }
  }
  spend(list.size());
  return list;
}

std::vector<Case> Terms::cases(Term term, Term care) {
  std::vector<Case> list;
  for (const Term leaf : reachable(term)) {
    if (is(leaf, Kind::choice)) {
      continue;
    }
    const Term where = transform(term, [&](Term other) { return other == leaf ? yes : no; });
    if (both(care, where) != no) {
      list.push_back({leaf, where, simplified(where, care)});
      care = choose(where, no, care);
    }
  }
  return list;
}

} // namespace ulpgauge::lifter
