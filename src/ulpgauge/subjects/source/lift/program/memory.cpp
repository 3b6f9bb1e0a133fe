#include "ulpgauge/subjects/source/lift/program/memory.hpp"

#include <algorithm>

#include "ulpgauge/subjects/source/lift/program/limits.hpp"

namespace ulpgauge::lifter {
namespace {

/// An address is an object's number above these bits, and within them its offset plus `origin`.
constexpr unsigned offset_bits = 32;
constexpr std::int64_t origin = std::int64_t{1} << (offset_bits - 1);

const Cells& cells_of(const Contents& contents, std::size_t object) {
  static const Cells none;
  const auto found = contents.find(object);
  return found == contents.end() ? none : *found->second;
}

} // namespace

std::size_t Memory::allocate(Object object) {
  if (object.size < 0 || object.size > largest_object) {
    throw LimitError{"bytes in one object", largest_object};
  }
  values_.spend(4);
  objects_.push_back(std::move(object));
  return objects_.size() - 1;
}

Term Memory::address(std::size_t object, std::int64_t offset) {
  return values_.integer(64, (object << offset_bits) + static_cast<std::uint64_t>(origin + offset));
}

std::pair<std::size_t, std::int64_t> Memory::locate(Term address) const {
  const TermData data = values_[address];
  const std::size_t object = data.value >> offset_bits;
  return {data.kind == Kind::integer && object < objects_.size() ? object : 0,
          static_cast<std::int64_t>(data.value & low_bits(offset_bits)) - origin};
}

Term Memory::displaced(Term base, Term index, std::int64_t stride) {
  index = values_.resize(values_.used(index), 64, true);
  return values_.transform(values_.concrete(base), [&](Term start) {
    const auto [object, offset] = locate(start);
    Term steps = index;
    if (values_.is(index, Kind::whole) && stride > 0) {
      const Operation& bounds = values_.graph[static_cast<Node>(values_[index].value)];
      const std::int64_t least = std::max(-offset / stride, std::int64_t(bounds.least));
      const std::int64_t most =
          std::min((objects_[object].size - offset) / stride, std::int64_t(bounds.most));
      if (most - least > most_entries) {
        throw LimitError{"possible values of an index that comes from a floating-point number",
                         most_entries};
      }
      steps = values_.enumerated(index, least, most, values_.integer(64, largest_object * 2));
    }
    const Term size = values_.integer(64, static_cast<std::uint64_t>(stride));
    const Term distance = values_.arithmetic(IntegerOp::mul, steps, size);
    const Term sum = values_.arithmetic(IntegerOp::add, start, distance);
    return values_.transform(sum, [&, own = object](Term leaf) {
      const bool strays = values_.is(leaf, Kind::integer) && own != 0 && locate(leaf).first != own;
      return strays ? values_.integer(64, 0) : leaf;
    });
  });
}

Cell Memory::clipped(const Cell& cell, std::int64_t from, std::int64_t to) {
  return {values_.extract(cell.value, unsigned(from) * 8, unsigned(to - from) * 8), cell.unwritten};
}

/// The cell that covers an offset, or else the next.
Cells::const_iterator Memory::covering(const Cells& cells, std::int64_t offset) const {
  const auto next = cells.upper_bound(offset);
  if (next == cells.begin()) {
    return next;
  }
  const auto last = std::prev(next);
  return last->first + bytes(last->second) > offset ? last : next;
}

Memory::Run Memory::gather(const Contents& from, std::size_t object, std::int64_t begin,
                           std::int64_t end) {
  Object& own = objects_[object];
  const Cells& written = cells_of(from, object);
  Run run;
  for (std::int64_t at = begin; at < end; at += bytes(run.back())) {
    values_.spend(1);
    auto cell = covering(written, at);
    std::int64_t stop = end;
    if (cell == written.end() || cell->first > at) {
      stop = cell == written.end() ? end : std::min(end, cell->first);
      if (!own.source) {
        run.push_back({values_.undefined(unsigned(stop - at) * 8)});
        continue;
      }
      cell = covering(own.initial, at);
      if (cell == own.initial.end() || cell->first > at) {
        const auto [start, value] = own.source(at);
        cell = own.initial.emplace(start, Cell{value, yes}).first;
      }
    }
    run.push_back(
        clipped(cell->second, at - cell->first, std::min(stop - cell->first, bytes(cell->second))));
  }
  return run;
}

void Memory::put(Cells& cells, std::int64_t begin, const Run& run) {
  const auto cut = [&](std::int64_t at) {
    if (const auto cell = covering(cells, at); cell != cells.end() && cell->first < at) {
      const auto [start, whole] = *cell;
      cells[start] = clipped(whole, 0, at - start);
      cells[at] = clipped(whole, at - start, bytes(whole));
    }
  };
  for (const Cell& cell : run) {
    const std::int64_t end = begin + bytes(cell);
    cut(begin);
    cut(end);
    cells.emplace_hint(cells.erase(cells.lower_bound(begin), cells.lower_bound(end)), begin, cell);
    begin = end;
  }
}

Memory::Run Memory::blend(Term condition, Run a, Run b) {
  const auto take = [&](Run& run, std::size_t& k, std::int64_t size) {
    const Cell cell = run[k];
    run[k] = clipped(cell, size, bytes(cell));
    k += size == bytes(cell) ? 1U : 0U;
    return clipped(cell, 0, size);
  };
  Run run;
  for (std::size_t i = 0, j = 0; i < a.size();) {
    const std::int64_t size = std::min(bytes(a[i]), bytes(b[j]));
    const Cell x = take(a, i, size);
    const Cell y = take(b, j, size);
    run.push_back({values_.merge(condition, x.value, y.value),
                   values_.choose(condition, x.unwritten, y.unwritten)});
  }
  return run;
}

Cells& Memory::writable(std::size_t object) {
  std::shared_ptr<Cells>& cells = contents[object];
  if (cells.use_count() != 1) {
    cells = cells ? std::make_shared<Cells>(*cells) : std::make_shared<Cells>();
    values_.spend(cells->size() / 4);
  }
  return *cells;
}

/// The valid addresses that a term can be here. It is required to be one of them.
std::vector<Case> Memory::targets(Term address, std::int64_t size, bool writes) {
  std::vector<Case> list = values_.is(address, Kind::integer)
                               ? std::vector{Case{address, yes, yes}}
                               : values_.cases(values_.concrete(address), values_.guard);
  Term invalid = no;
  std::erase_if(list, [&](const Case& each) {
    values_.check_given(each.leaf);
    const auto [object, offset] = locate(each.leaf);
    Object& own = objects_[object];
    if (offset >= 0 && offset + size <= own.size && !(writes && own.is_constant)) {
      own.extent = std::max(own.extent, offset + size);
      return false;
    }
    if (own.size == largest_argument && offset >= own.size && each.where == yes) {
      throw LimitError{"bytes behind one pointer", largest_argument};
    }
    const bool is_invalid =
        values_.is(each.leaf, Kind::integer) || values_.is(each.leaf, Kind::undefined);
    invalid = values_.either(invalid, is_invalid ? each.where : no);
    return is_invalid;
  });
  const char* const why = writes ? "this writes outside any object that can be written"
                                 : "this reads outside any object";
  if (list.empty()) {
    throw PathEnds{why};
  }
  values_.require(values_.negation(invalid), why);
  return list;
}

Term Memory::joined(const Run& run) {
  std::vector<Term> parts;
  for (const Cell& cell : run) {
    parts.push_back(cell.value);
  }
  return values_.join(parts);
}

Term Memory::read(Term address, std::int64_t size, Term where) {
  if (!values_.is(address, Kind::integer)) {
    return values_.unknown(unsigned(size) * 8, {address});
  }
  auto [object, offset] = locate(address);
  Object& own = objects_[object];
  const Run run = gather(contents, object, offset, offset + size);
  for (const Cell& cell : run) {
    const std::int64_t end = offset + bytes(cell);
    if (!own.is_constant &&
        values_.both(values_.both(cell.unwritten, where), values_.guard) != no) {
      own.first_read = own.read.empty() ? values_.graph.place : own.first_read;
      own.read.resize(std::max(own.read.size(), std::size_t(end)));
      std::fill(own.read.begin() + offset, own.read.begin() + end, true);
    }
    offset = end;
  }
  return joined(run);
}

Term Memory::load(Term address, unsigned width) {
  const std::int64_t size = (std::int64_t{width} + 7) / 8;
  Term result = values_.undefined(unsigned(size) * 8);
  const std::vector<Case> list = size == 0 ? std::vector<Case>{} : targets(address, size, false);
  for (auto each = list.rbegin(); each != list.rend(); ++each) {
    const Term value = read(each->leaf, size, each->where);
    result = each == list.rbegin() ? value : values_.merge(each->given_others_fail, value, result);
  }
  return values_.extract(result, 0, width);
}

void Memory::store(Term address, Term value) {
  if (values_.width(value) == 0) {
    return;
  }
  value = values_.resize(value, (values_.width(value) + 7) / 8 * 8, false);
  const std::int64_t size = values_.width(value) / 8;
  Run run;
  for (const Term piece : values_.pieces(value)) {
    if (run.empty() || values_.width(run.back().value) % 8 == 0) {
      run.push_back({piece});
    } else {
      run.back().value = values_.join(run.back().value, piece);
    }
  }
  for (const Case& each : targets(address, size, true)) {
    const auto [object, offset] = locate(each.leaf);
    if (object == 0) {
      note_side_effect("a write to an address that cannot be followed");
      continue;
    }
    const Term where = values_.simplified(each.where, values_.guard);
    const Run result =
        where == yes ? run : blend(where, run, gather(contents, object, offset, offset + size));
    put(writable(object), offset, result);
  }
}

Term Memory::peek(std::size_t object, std::int64_t offset, unsigned width) {
  return joined(gather(contents, object, offset, offset + width / 8));
}

void Memory::spoil(std::size_t object, Term opaque) {
  if (objects_[object].size > 0) {
    put(writable(object), 0, {{values_.unknown(unsigned(objects_[object].size) * 8, {opaque})}});
  }
}

void Memory::note_side_effect(const std::string& cause) {
  side_effect = side_effect.value_or(values_.graph.add_cause(cause));
}

void Memory::merge(Term condition, const Contents& other) {
  const Contents own = contents;
  // Blends the cells of `from` that `rest` does not have.
  const auto pass = [&](const Contents& from, const Contents& rest, bool is_second) {
    for (const auto& [object, cells] : from) {
      const Cells& theirs = cells_of(rest, object);
      if (&theirs == cells.get()) {
        continue;
      }
      values_.spend(cells->size() / 4);
      for (const auto& [at, cell] : *cells) {
        const auto twin = theirs.find(at);
        if (twin != theirs.end() &&
            (twin->second == cell || (is_second && bytes(twin->second) == bytes(cell)))) {
          continue;
        }
        const Run first = gather(other, object, at, at + bytes(cell));
        const Run run = blend(condition, first, gather(own, object, at, at + bytes(cell)));
        put(writable(object), at, run);
      }
    }
  };
  pass(other, own, false);
  pass(own, other, true);
}

void Memory::commit() {
  while (!contents.empty()) {
    commit(contents.begin()->first);
  }
  for (Object& object : objects_) {
    object.read.clear();
  }
}

void Memory::commit(std::size_t object) {
  Object& own = objects_[object];
  if (!own.source) {
    own.source = [this](std::int64_t at) { return std::pair(at, values_.undefined(8)); };
  }
  for (const auto& [at, cell] : cells_of(contents, object)) {
    put(own.initial, at, {{cell.value, yes}});
  }
  contents.erase(object);
  own.read.clear();
}

} // namespace ulpgauge::lifter
