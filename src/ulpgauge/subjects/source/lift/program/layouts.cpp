// The source's types, from debug information or else from the IR.
#include <llvm/BinaryFormat/Dwarf.h>

#include "ulpgauge/subjects/source/lift/program/parameters.hpp"

namespace ulpgauge::lifter {
namespace {

using namespace llvm;

bool is_pointer(const DIType& type) {
  const unsigned tag = type.getTag();
  return tag == dwarf::DW_TAG_pointer_type || tag == dwarf::DW_TAG_reference_type ||
         tag == dwarf::DW_TAG_rvalue_reference_type;
}

/// Without typedefs and qualifiers; null for void.
const DIType* underlying(const DIType* type) {
  const auto* const derived = dyn_cast_or_null<DIDerivedType>(type);
  return derived == nullptr || is_pointer(*derived) ||
                 derived->getTag() == dwarf::DW_TAG_ptr_to_member_type
             ? type
             : underlying(derived->getBaseType());
}

std::int64_t in_bytes(std::uint64_t bits) { return static_cast<std::int64_t>(bits / 8); }

Layout number_layout(const DIType& type, unsigned encoding) {
  const auto bits = static_cast<unsigned>(type.getSizeInBits());
  if (encoding == dwarf::DW_ATE_float || bits == 0 || bits > 64) {
    return {encoding == dwarf::DW_ATE_float ? Layout::real : Layout::other, in_bytes(bits)};
  }
  return {.kind = Layout::whole,
          .size = in_bytes(bits),
          .bits = encoding == dwarf::DW_ATE_boolean ? 1 : bits,
          .is_signed = encoding == dwarf::DW_ATE_signed || encoding == dwarf::DW_ATE_signed_char};
}

/// The floating-point type of all its fields, if they have one.
const Layout* only_real(const Layout& layout) {
  if (layout.kind != Layout::record) {
    return layout.kind == Layout::array ? only_real(*layout.element)
                                        : (layout.kind == Layout::real ? &layout : nullptr);
  }
  const Layout* common = nullptr;
  for (const Layout::Member& member : layout.members) {
    const Layout* const own = only_real(*member.layout);
    if (own == nullptr || (common != nullptr && common->size != own->size)) {
      return nullptr;
    }
    common = own;
  }
  return common;
}

} // namespace

const Layout* Layouts::array_of(const Layout* element, std::int64_t count) {
  return &layouts_.emplace_back(Layout{Layout::array, element->size * count, element});
}

const Layout* Layouts::array_layout(const DICompositeType& type) {
  const Layout* layout = layout_of(type.getBaseType());
  // An array of a library's vectors is a matrix, whose entries are numbered and not named.
  const Layout* const real = only_real(*layout);
  if (layout->kind == Layout::record && real != nullptr &&
      underlying(type.getBaseType())->getName().contains('<')) {
    layout = array_of(real, layout->size / real->size);
  }
  const DINodeArray ranges = type.getElements();
  for (unsigned k = ranges.size(); k-- > 0;) {
    const auto* const range = dyn_cast<DISubrange>(ranges[k]);
    const auto* const count =
        range == nullptr ? nullptr : dyn_cast_if_present<ConstantInt*>(range->getCount());
    if (count == nullptr || count->isNegative()) {
      // Its length is known only at run time, so its entries are numbered by offset alone.
      return layout;
    }
    layout = array_of(layout, count->getSExtValue());
  }
  return layout;
}

void Layouts::add_members(Layout& layout, const DICompositeType& type) {
  const bool is_slice = type.getName().starts_with("&") || type.getName().starts_with("*");
  bool is_wrapper = type.getName().contains('<');
  for (const DINode* const element : type.getElements()) {
    const auto* const member = dyn_cast<DIDerivedType>(element);
    if (member == nullptr || member->isStaticMember() || member->isBitField() ||
        member->isArtificial() || member->isVirtual()) {
      continue;
    }
    const Layout* const own = layout_of(member->getBaseType());
    if (own->kind == Layout::record && own->members.empty()) {
      continue;
    }
    StringRef name = member->getName();
    const bool is_private = member->isPrivate() || member->isProtected() ||
                            (type.getTag() == dwarf::DW_TAG_class_type && !member->isPublic());
    // Rust calls a tuple's fields __0, __1 and so on.
    is_wrapper = name.consume_front("__") || is_wrapper || (is_private && !is_rust_);
    if (is_slice) {
      name = name == "length" ? "len" : "";
    }
    layout.members.push_back({name.str(), in_bytes(member->getOffsetInBits()), own});
  }
  if (is_wrapper && layout.members.size() == 1) {
    layout.members[0].name.clear();
  }
}

const Layout* Layouts::layout_of(const DIType* type) {
  type = underlying(type);
  if (const auto found = known_.find(type); found != known_.end()) {
    return found->second;
  }
  const auto* const composite = dyn_cast_or_null<DICompositeType>(type);
  if (composite != nullptr && composite->getTag() == dwarf::DW_TAG_array_type) {
    const Layout* const array = array_layout(*composite);
    return known_[type] = array;
  }
  Layout& layout = layouts_.emplace_back();
  known_[type] = &layout;
  if (type == nullptr) {
    return &layout;
  }
  layout.size = in_bytes(type->getSizeInBits());
  if (const auto* const basic = dyn_cast<DIBasicType>(type)) {
    // Clang gives C's complex numbers as basic types.
    const Layout* const part = &layouts_.emplace_back(Layout{Layout::real, layout.size / 2});
    layout =
        basic->getEncoding() == dwarf::DW_ATE_complex_float
            ? Layout{Layout::record, layout.size, {}, {{"re", 0, part}, {"im", part->size, part}}}
            : number_layout(*type, basic->getEncoding());
  } else if (type->getTag() == dwarf::DW_TAG_enumeration_type) {
    layout = number_layout(*type, dwarf::DW_ATE_signed);
  } else if (is_pointer(*type)) {
    layout = {Layout::pointer, 8};
    layout.is_reference =
        type->getTag() != dwarf::DW_TAG_pointer_type || type->getName().starts_with("&");
    const DIType* const target = underlying(cast<DIDerivedType>(type)->getBaseType());
    layout.element = target == nullptr ? layout_of(usual_type_) : layout_of(target);
  } else if (composite != nullptr) {
    layout.kind = Layout::record;
    add_members(layout, *composite);
  }
  return &layout;
}

const Layout* Layouts::layout_of(Type* type) {
  if (const auto* const vector = dyn_cast<FixedVectorType>(type)) {
    return array_of(layout_of(vector->getElementType()), vector->getNumElements());
  }
  if (type->isArrayTy()) {
    return array_of(layout_of(type->getArrayElementType()),
                    static_cast<std::int64_t>(type->getArrayNumElements()));
  }
  Layout& layout = layouts_.emplace_back();
  layout.size = type->isSized() ? std::int64_t(data_layout_.getTypeAllocSize(type)) : 0;
  if (type->isFloatingPointTy()) {
    layout.kind = Layout::real;
  } else if (type->isIntegerTy() && layout.size <= 8) {
    layout.kind = Layout::whole;
    layout.bits = type->getIntegerBitWidth();
    layout.is_signed = layout.bits > 1;
  } else if (type->isPointerTy()) {
    layout = {Layout::pointer, 8, layout_of(usual_type_)};
  } else if (auto* const record = dyn_cast<StructType>(type)) {
    layout.kind = Layout::record;
    for (unsigned k = 0; k < record->getNumElements(); ++k) {
      const auto offset = data_layout_.getStructLayout(record)->getElementOffset(k);
      layout.members.push_back(
          {std::to_string(k), std::int64_t(offset), layout_of(record->getElementType(k))});
    }
  }
  return &layout;
}

} // namespace ulpgauge::lifter
