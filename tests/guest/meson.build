shared_module('drm_faults', 'drm_faults.c', dependencies: dependency('libdrm', include_type: 'system'))
