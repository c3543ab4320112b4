name: sm_80
base: ampere
typical: a100
figures:
  - source: CUDA C++ Programming Guide
    hardware:
      compute_capability: 8.0
