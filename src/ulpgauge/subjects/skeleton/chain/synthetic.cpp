// Random and free chains. Their matrices are formed in the subject's format, as an engine's are.
#include <Random123/philox.h>

#include "ulpgauge/kernels/transforms/skinning.hpp"
#include "ulpgauge/model/columns.hpp"
#include "ulpgauge/model/convert.hpp"
#include "ulpgauge/subjects/skeleton/chain/skeleton.hpp"

namespace ulpgauge::chain {
namespace {

constexpr std::size_t slots_of_a_vertex = 4;

enum class Purpose : std::uint8_t { rotation, offset, scale, weights };

/// Four numbers, uniform in [-1, 1).
Vec4<double> random_numbers(double stream, std::size_t link, Purpose purpose) {
  const auto bits = r123::Philox4x64()({{link, static_cast<std::uint64_t>(purpose), 0, 0}},
                                       {{static_cast<std::uint64_t>(stream), 0}});
  Vec4<double> numbers{};
  std::transform(bits.begin(), bits.end(), numbers.begin(), [](std::uint64_t word) {
    return static_cast<double>(static_cast<std::int64_t>(word) >> 10U) * 0x1p-53;
  });
  return numbers;
}

/// In [1 / most, most], and as likely as its reciprocal.
double scale_within(double most, double random) {
  const double scale = 1 + std::abs(random) * (most - 1);
  return random < 0 ? 1 / scale : scale;
}

template <class T> Mat4<T> affine_inverse(const Mat4<T>& m) {
  const auto axis = [&](std::size_t c) { return Vec3<T>{m[0][c], m[1][c], m[2][c]}; };
  const Mat3<T> rows{cross(axis(1), axis(2)), cross(axis(2), axis(0)), cross(axis(0), axis(1))};
  const T volume = dot(rows[0], axis(0));
  Mat4<T> inverse = m;
  for (std::size_t r = 0; r < 3; ++r) {
    const Vec3<T> row{rows[r][0] / volume, rows[r][1] / volume, rows[r][2] / volume};
    inverse[r] = {row[0], row[1], row[2], -dot(row, axis(3))};
  }
  inverse[3] = {T(0), T(0), T(0), T(1)};
  return inverse;
}

template <class T> Mat4<T> world_of_last(const Skeleton<T>& skeleton) {
  Mat4<T> world = skeleton.links[0].local;
  for (std::size_t n = 1; n < skeleton.links.size(); ++n) {
    world = multiply(world, skeleton.links[n].local);
  }
  return world;
}

template <class T> void append_link(Skeleton<T>& skeleton, const Mat4<T>& local) {
  const std::size_t depth = skeleton.links.size();
  skeleton.links.push_back({depth == 0 ? 0 : depth - 1, depth, local});
}

/// Binds the last joints in their present pose, and puts the vertex at `vertex_offset` from the
/// very last.
template <class T>
void bind_skin(Skeleton<T>& skeleton, Target target, const Vec4<double>& weights,
               const Vec3<double>& vertex_offset) {
  if (target != Target::slot && target != Target::vertex) {
    return;
  }
  const std::size_t links = skeleton.links.size();
  const std::size_t count = std::min(target == Target::slot ? 1 : slots_of_a_vertex, links);
  double total = 0;
  for (std::size_t k = 0; k < count; ++k) {
    total += 1 + weights[k];
  }
  Mat4<T> world = scale_linear(skeleton.links[0].local, skeleton.root_scale);
  for (std::size_t n = 0; n < links; ++n) {
    world = n == 0 ? world : multiply(world, skeleton.links[n].local);
    if (n + count >= links) {
      const double weight = (1 + weights[skeleton.slots.size()]) / total;
      skeleton.slots.push_back({n, affine_inverse(world), static_cast<T>(weight)});
    }
  }
  for (std::size_t r = 0; r < 3; ++r) {
    skeleton.position[r] = world[r][3] + static_cast<T>(vertex_offset[r]);
  }
}

/// In the order of the inputs of random_chains.
struct Parameters {
  double stream, depth, offset, lever, cancel, wander, scale, uneven, origin;
  Vec4<double> rotation;
  Vec3<double> direction;
  Vec3<double> vertex_offset;
};

Parameters read_parameters(std::span<const double> inputs) {
  ColumnReader<double> in(inputs);
  return {in.scalar(), in.scalar(), in.scalar(), in.scalar(),    in.scalar(),    in.scalar(),
          in.scalar(), in.scalar(), in.scalar(), in.vector<4>(), in.vector<3>(), in.vector<3>()};
}

template <class T> Vec4<T> random_rotation(const Parameters& p, std::size_t link) {
  Vec4<double> q = random_numbers(p.stream, link, Purpose::rotation);
  for (std::size_t k = 0; k < 4; ++k) {
    q[k] = p.wander * q[k] + (1 - p.wander) * p.rotation[(k + 1) % 4];
  }
  // Scaled first, so that the norm cannot underflow.
  const double size = largest_entry(absolute(q));
  const Vec4<T> raw =
      convert<T>(size == 0 ? Vec4<double>{0, 0, 0, 1}
                           : Vec4<double>{q[0] / size, q[1] / size, q[2] / size, q[3] / size});
  const T length = norm(raw);
  return {raw[0] / length, raw[1] / length, raw[2] / length, raw[3] / length};
}

template <class T> Mat4<T> random_link(const Parameters& p, std::size_t link) {
  const bool is_last = static_cast<double>(link) == p.depth;
  const Vec4<double> shift =
      p.offset == 0 ? Vec4<double>{} : random_numbers(p.stream, link, Purpose::offset);
  const Vec4<double> size = p.scale == 1 && p.uneven == 1
                                ? Vec4<double>{}
                                : random_numbers(p.stream, link, Purpose::scale);
  Vec3<double> translation{};
  Vec3<double> scale{};
  for (std::size_t r = 0; r < 3; ++r) {
    translation[r] = p.offset * shift[r] + (is_last ? p.lever * p.direction[r] : 0);
    scale[r] = scale_within(p.scale, size[3]) * scale_within(p.uneven, size[r]);
  }
  translation[0] += link == 0 ? p.origin : 0;
  return compose_transform(convert<T>(translation), random_rotation<T>(p, link), convert<T>(scale));
}

template <class T>
void fill_random(std::span<const double> inputs, Target target, Skeleton<T>& skeleton) {
  const Parameters p = read_parameters(inputs);
  const auto depth = static_cast<std::size_t>(p.depth);
  for (std::size_t link = 0; link <= depth; ++link) {
    Mat4<T> local = random_link<T>(p, link);
    if (link == depth && depth > 0 && p.cancel != 0) {
      const Mat4<T> inverse = affine_inverse(world_of_last(skeleton));
      for (std::size_t r = 0; r < 3; ++r) {
        local[r][3] =
            static_cast<T>(p.cancel) * inverse[r][3] + static_cast<T>(p.lever * p.direction[r]);
      }
    }
    append_link(skeleton, local);
  }
  bind_skin(skeleton, target, random_numbers(p.stream, 0, Purpose::weights), p.vertex_offset);
}

template <class T>
void fill_free(std::span<const double> inputs, Target target, Skeleton<T>& skeleton) {
  ColumnReader<double> in(inputs);
  const Vec3<double> vertex_offset = in.vector<3>();
  for (std::size_t link = 0; link < inputs.size() / 12; ++link) {
    append_link<T>(skeleton, {convert<T>(in.vector<4>()), convert<T>(in.vector<4>()),
                              convert<T>(in.vector<4>()), Vec4<T>{T(0), T(0), T(0), T(1)}});
  }
  bind_skin(skeleton, target, {}, vertex_offset);
}

} // namespace

SkeletonSource random_chains(Target target) {
  std::vector<Group> groups{scalar_group("stream", Role::count),
                            scalar_group("depth", Role::count)};
  for (const char* name : {"offset", "lever", "cancel", "wander", "scale", "uneven", "origin"}) {
    groups.push_back(scalar_group(name));
  }
  groups.insert(groups.end(),
                {vector_group("q", "wxyz"), vector_group("d", "xyz"), vector_group("v", "xyz")});
  const auto fill = [target](auto inputs, auto& to) { fill_random(inputs, target, to); };
  return {groups, {fill, fill, fill}};
}

SkeletonSource free_chains(Target target, std::size_t depth) {
  std::vector<Group> groups{vector_group("v", "xyz")};
  for (std::size_t link = 0; link <= depth; ++link) {
    const std::string name = "link" + std::to_string(link);
    std::vector<std::string> columns = matrix_group(name + '_', 4).columns;
    columns.resize(12);
    groups.push_back({name, {3, 4}, std::move(columns)});
  }
  const auto fill = [target](auto inputs, auto& to) { fill_free(inputs, target, to); };
  return {groups, {fill, fill, fill}};
}

} // namespace ulpgauge::chain
