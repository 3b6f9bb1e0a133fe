engine_sources += files(
  'chain/fast_filter.cpp',
  'chain/kernel.cpp',
  'chain/model_sites.cpp',
  'chain/range_machine.cpp',
  'chain/references.cpp',
  'chain/synthetic.cpp',
  'rig/errors.cpp',
  'rig/pose.cpp',
)

front_sources += files(
  'chain/inputs.cpp',
  'chain/problem.cpp',
  'gltf/accessors.cpp',
  'gltf/container.cpp',
  'gltf/document.cpp',
  'gltf/forest.cpp',
  'gltf/read_rig.cpp',
  'rig/output.cpp',
  'rig/summary.cpp',
)
