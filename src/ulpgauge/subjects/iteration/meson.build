front_sources += files('feeds.cpp', 'kernel.cpp', 'keys.cpp')
