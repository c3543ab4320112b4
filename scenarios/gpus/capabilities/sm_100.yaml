name: sm_100
base: blackwell
typical: b200
figures:
  - source: CUDA C++ Programming Guide
    hardware:
      compute_capability: 10.0
