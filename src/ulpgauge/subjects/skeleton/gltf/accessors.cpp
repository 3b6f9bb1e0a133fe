#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "ulpgauge/subjects/skeleton/gltf/document.hpp"

namespace ulpgauge::gltf {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's numbers are copied as they are");

constexpr std::size_t most_numbers = std::size_t{1} << 27U;

std::size_t size_of(int component_type) {
  switch (component_type) {
  case TINYGLTF_COMPONENT_TYPE_BYTE:
  case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return 1;
  case TINYGLTF_COMPONENT_TYPE_SHORT:
  case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return 2;
  case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
  case TINYGLTF_COMPONENT_TYPE_FLOAT: return 4;
  default: throw InputError(fmt::format("componentType {} is not one of glTF's", component_type));
  }
}

std::size_t components_of(int type) {
  return static_cast<std::size_t>(tinygltf::GetNumComponentsInType(static_cast<unsigned>(type)));
}

template <class T> double decode(const unsigned char* bytes, bool is_normalised) {
  T value{};
  std::memcpy(&value, bytes, sizeof value);
  if (!is_normalised) {
    return value;
  }
  return std::max(static_cast<float>(value) / static_cast<float>(std::numeric_limits<T>::max()),
                  -1.0F);
}

/// Elements inside a buffer view.
class Elements {
public:
  Elements(const tinygltf::Model& model, int view_index, std::size_t offset, std::size_t count,
           int component_type, std::size_t components)
      : component_type_(component_type), component_size_(size_of(component_type)) {
    const tinygltf::BufferView& view = model.bufferViews[static_cast<std::size_t>(view_index)];
    const std::size_t size = component_size_ * components;
    stride_ = view.byteStride == 0 ? size : view.byteStride;
    require(stride_ >= size, "the stride of {} bytes is less than an element's {}", stride_, size);
    // Each factor is below 2^31, so nothing wraps.
    const std::size_t end = count == 0 ? offset : offset + (count - 1) * stride_ + size;
    require(end <= view.byteLength, "out of range: it ends at byte {}, but bufferViews[{}] has {}",
            end, view_index, view.byteLength);
    start_ =
        model.buffers[static_cast<std::size_t>(view.buffer)].data.data() + view.byteOffset + offset;
  }

  [[nodiscard]] double at(std::size_t element, std::size_t component, bool is_normalised) const {
    const unsigned char* bytes = start_ + element * stride_ + component * component_size_;
    switch (component_type_) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return decode<std::int8_t>(bytes, is_normalised);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return decode<std::uint8_t>(bytes, is_normalised);
    case TINYGLTF_COMPONENT_TYPE_SHORT: return decode<std::int16_t>(bytes, is_normalised);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return decode<std::uint16_t>(bytes, is_normalised);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return decode<std::uint32_t>(bytes, is_normalised);
    default: return decode<float>(bytes, false);
    }
  }

private:
  int component_type_;
  std::size_t component_size_;
  std::size_t stride_ = 0;
  const unsigned char* start_ = nullptr;
};

/// Checks that the accessor's data is in range. Calls `take(element, source, index in source)` for
/// each dense element, if `is_reading`, and then for each sparse substitution.
template <class Take>
void visit(const tinygltf::Model& model, const tinygltf::Accessor& accessor, bool is_reading,
           Take take) {
  const std::size_t components = components_of(accessor.type);
  if (accessor.bufferView >= 0) {
    const Elements dense(model, accessor.bufferView, accessor.byteOffset, accessor.count,
                         accessor.componentType, components);
    for (std::size_t k = 0; is_reading && k < accessor.count; ++k) {
      take(k, dense, k);
    }
  }
  const auto& sparse = accessor.sparse;
  if (!sparse.isSparse) {
    return;
  }
  const auto count = static_cast<std::size_t>(sparse.count);
  const int index_type = sparse.indices.componentType;
  require(count <= accessor.count, "the sparse count {} is out of range", count);
  require(index_type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE ||
              index_type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT ||
              index_type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT,
          "sparse indices must be unsigned integers");
  const Elements indices(model, sparse.indices.bufferView,
                         static_cast<std::size_t>(sparse.indices.byteOffset), count, index_type, 1);
  const Elements values(model, sparse.values.bufferView,
                        static_cast<std::size_t>(sparse.values.byteOffset), count,
                        accessor.componentType, components);
  for (std::size_t k = 0; k < count; ++k) {
    const auto element = static_cast<std::size_t>(indices.at(k, 0, false));
    require(element < accessor.count, "sparse index {} is out of range: there are {} elements",
            element, accessor.count);
    take(element, values, k);
  }
}

std::string_view name_of_type(int type) {
  switch (type) {
  case TINYGLTF_TYPE_SCALAR: return "SCALAR";
  case TINYGLTF_TYPE_VEC3: return "VEC3";
  case TINYGLTF_TYPE_VEC4: return "VEC4";
  default: return "MAT4";
  }
}

} // namespace

Accessors::Accessors(const tinygltf::Model& model) : model_(&model) {
  for (std::size_t k = 0; k < model.bufferViews.size(); ++k) {
    const tinygltf::BufferView& view = model.bufferViews[k];
    const std::size_t size = model.buffers[static_cast<std::size_t>(view.buffer)].data.size();
    require(view.byteOffset + view.byteLength <= size,
            "bufferViews[{}]: out of range: it ends at byte {}, but buffers[{}] has {}", k,
            view.byteOffset + view.byteLength, view.buffer, size);
  }
  for (std::size_t k = 0; k < model.accessors.size(); ++k) {
    at_place(fmt::format("accessors[{}]", k), [&] {
      visit(model, model.accessors[k], false,
            [&](std::size_t, const Elements&, std::size_t) { count_towards_limit(1); });
    });
  }
}

void Accessors::count_towards_limit(std::size_t numbers) {
  numbers_used_ += numbers;
  require(numbers_used_ <= most_numbers, "the model needs more than the limit of {} numbers",
          most_numbers);
}

std::vector<float> Accessors::read(int index, int type) {
  return at_place(fmt::format("accessors[{}]", index), [&] {
    const tinygltf::Accessor& accessor = model_->accessors[static_cast<std::size_t>(index)];
    require(accessor.type == type, "its type must be {}", name_of_type(type));
    const std::size_t components = components_of(type);
    count_towards_limit(accessor.count * components);
    std::vector<float> numbers(accessor.count * components);
    visit(*model_, accessor, true, [&](std::size_t element, const Elements& source, std::size_t k) {
      for (std::size_t c = 0; c < components; ++c) {
        numbers[element * components + c] =
            static_cast<float>(source.at(k, c, accessor.normalized));
      }
    });
    for (std::size_t k = 0; k < numbers.size(); ++k) {
      require(std::isfinite(numbers[k]), "element {} is {}", k / components,
              std::isnan(numbers[k]) ? "NaN" : "infinite");
    }
    return numbers;
  });
}

} // namespace ulpgauge::gltf
