#pragma once

#include <cstddef>
#include <vector>

#include <tiny_gltf.h>

namespace ulpgauge::gltf {

/// Decodes the accessors of a Document's model, which must outlive it. Throws InputError.
class Accessors {
public:
  /// Checks that every buffer view and accessor, used or not, lies inside its data.
  explicit Accessors(const tinygltf::Model& model);

  /// The components of every element in turn, all finite, with strides, normalisation and sparse
  /// substitutions applied. `type` is the TINYGLTF_TYPE that the caller needs.
  std::vector<float> read(int index, int type);

  /// Counts numbers against the model's limit. Accessors can be shared, or have no data at all, so
  /// the size of the file alone does not bound them.
  void count_towards_limit(std::size_t numbers);

private:
  const tinygltf::Model* model_;
  std::size_t numbers_used_ = 0;
};

} // namespace ulpgauge::gltf
