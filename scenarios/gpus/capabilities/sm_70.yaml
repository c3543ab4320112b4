name: sm_70
base: volta
typical: v100
figures:
  - source: CUDA C++ Programming Guide
    hardware:
      compute_capability: 7.0
