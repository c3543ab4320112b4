name: sm_90
base: hopper
typical: h100
figures:
  - source: CUDA C++ Programming Guide
    hardware:
      compute_capability: 9.0
